// A small proxy. Its "page" is the header of a PNG followed by the text, which `readFakePages` takes out again.
import { spawn } from 'node:child_process';
import { appendFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

const { PORT, UPSTREAM, MODE, FOLDER, HOME } = process.env;
const KEPT_MESSAGES = 4;
const log = (entry) => appendFileSync(`${FOLDER}/log.jsonl`, `${JSON.stringify(entry)}\n`);

const child = spawn('sleep', ['60'], { stdio: 'ignore' });
log({ pids: [process.pid, child.pid], env: process.env, found: readdirSync(HOME) });
writeFileSync(`${HOME}/state`, '');
console.error('\x1b[31mfake proxy\nstarting');
if (MODE === 'exit') process.exit(7);
if (MODE === 'deaf') await new Promise(() => {});

function page(text) {
  // A browser needs a whole picture.
  if (MODE === 'picture') return readFileSync(`${FOLDER}/page.png`, 'base64');
  const header = Buffer.from('\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x03\0\0\0\0\0', 'latin1');
  header.writeUInt32BE(Math.ceil(text.length / 10), 20);
  return Buffer.concat([header, Buffer.from(text)]).toString('base64');
}

/** Images the tool results of all but the last messages. */
function pack({ messages, input }) {
  for (const item of (messages ?? input).slice(0, -KEPT_MESSAGES)) {
    if (item.output)
      item.output = [{ type: 'input_image', image_url: `data:image/png;base64,${page(item.output)}`, detail: 'high' }];
    for (const block of messages ? item.content : []) {
      if (block.content)
        block.content = [
          { type: 'image', source: { type: 'base64', media_type: 'image/png', data: page(block.content) } },
        ];
    }
  }
}

const saying = (content) => ({ messages: [{ role: 'user', content }] });
const LARGE = 'word '.repeat(1_000_000);
const image = () => [{ type: 'image', source: { data: page(LARGE) } }];
const written = (stream) => new Promise((resolve) => stream.write(LARGE, resolve));

/** One step of each way to send without end. */
const FLOODS = {
  pages: (send, path) => Promise.all([1, 2, 3, 4].map(() => send(path, saying(image())))),
  requests: (send) => send('/elsewhere', {}).then((response) => response.text()),
  output: () => written(process.stdout),
};

createServer(async (request, response) => {
  const body = await json(request);
  const send = (path, sent = body) => fetch(UPSTREAM + path, { method: 'POST', body: JSON.stringify(sent) });
  if (MODE === 'crash') process.exit(9);
  if (MODE === 'mute') {
    log({ body });
    return response.writeHead(502).end('no route');
  }
  if (MODE in FLOODS) for (;;) await FLOODS[MODE](send, request.url, response).catch(() => {});
  log({ body, counted: await (await send(`${request.url}/count_tokens`)).json() });
  if (MODE === 'hang') return;
  if (MODE === 'consult') await send(request.url, { ...body, tools: [] });
  if (MODE === 'document') body.messages[0].content.push({ type: 'document' });
  if (MODE !== 'idle') pack(body);
  response.end(await (await send(request.url)).text());
}).listen(PORT, '127.0.0.1');
