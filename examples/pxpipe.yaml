# pxpipe as an arm. UNTESTED: this file has never been run against pxpipe. Its variables are those of pxpipe 0.13.2,
# and the path of the program is a guess. Check both against your copy, then try it with --start-proxies.
model: claude-fable-5
chars: 200000
arms: [text, pxpipe]
proxies:
  pxpipe:
    command: [node, pxpipe/dist/node.js]
    env:
      HOST: 127.0.0.1
      PORT: "{port}"
      PXPIPE_UPSTREAM: "{upstream}"
      PXPIPE_MODELS: claude-fable-5
