# OmniGlyph as an arm. Tested with OmniGlyph 1.4.0 and a stand-in for the model; see docs/proxies.md.
#
#   npm install omniglyph@1.4.0
#   npx pxrecall sweep omniglyph.yaml --transcript session.jsonl --start-proxies
#   npx pxrecall sweep omniglyph.yaml --transcript session.jsonl --live
model: claude-fable-5
chars: 200000
arms: [text, omniglyph]
proxies:
  omniglyph:
    # The package's own `omniglyph` command exits at once.
    command: [node, node_modules/omniglyph/dist/node.js]
    env:
      PORT: "{port}"
      OMNIGLYPH_UPSTREAM: "{upstream}"
      # It images only for claude-fable-5 and gpt-5.6, unless OMNIGLYPH_MODELS names others.
