import { expect, it } from 'vitest';
import { maskCredentials } from '../../../src/transcripts/mask/mask.js';

const lines = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => line.replaceAll('⏎', '\n'));
const base64 = (text) => Buffer.from(text).toString('base64');

/** What has to go stands between ‹ and ›. */
const IN_PROTOCOLS = lines(String.raw`
PASS ‹hunter2x9›
PASS ‹marigold›
    12→PASS ‹hunter2x9›
12:00:01 [client] PASS ‹test1234›
ftp> user bob ‹sunflower›
USER bob⏎PASS ‹sunflower›⏎LIST
331 Please specify the password.⏎PASS ‹two plain words›⏎230 Login successful.
S: +OK⏎C: pass ‹sunflower›
---> PASS ‹sunflower›
printf 'USER bob\r\nPASS ‹sunflower›\r\nQUIT\r\n' | nc mail 110
a1 LOGIN bob ‹k9Xw2pLq›
C: A001 LOGIN bob@example.org ‹sunflower›
a login "bob" "‹two words›"
1 LOGIN bob ‹hunter2›
send("a1 LOGIN bob ‹sunflower›\r\n")
AUTH PLAIN ‹${base64('\0bob\0hunter2')}›
a2 AUTHENTICATE PLAIN⏎+⏎‹${base64('\0bob\0hunter2')}›⏎a2 OK Logged in
AUTH LOGIN⏎334 VXNlcm5hbWU6⏎‹${base64('bob')}›⏎334 UGFzc3dvcmQ6⏎‹${base64('hunter2')}›⏎235 Authentication successful
< 334 UGFzc3dvcmQ6⏎> ‹${base64('größe99')}›
AUTH ‹sunflower›
AUTH default ‹hunter2›
127.0.0.1:6379> auth ‹sunflower›
HELLO 3 AUTH app ‹sunflower›
1700000000.1 [0 127.0.0.1:50000] "AUTH" "app" "‹sunflower›"
*2\r\n$4\r\nAUTH\r\n$9\r\n‹sunflower›\r\n
*3⏎$4⏎AUTH⏎$3⏎app⏎$9⏎‹sunflower›
ACL SETUSER app on >‹sunflower› ~* +get
/msg NickServ IDENTIFY bob ‹sunflower›
`);

const IN_PROSE = lines(`
the password is ‹sunflower›
The password is ‹Sunflower›, and the port is 8123.
The password for the staging database is ‹butterfly› and it expires soon.
My wifi password's ‹spring›.
the password is **‹sunflower›**
the password is "‹open sesame›", I think
The admin password has been changed to ‹dragon› for now.
Please set the root password to ‹monkey›.
my password is ‹correct horse battery staple›
My passphrase is ‹the quick brown fox›. Keep it safe.
the password is ‹cats and dogs forever› if you need it
Our recovery phrase is ‹witch collapse practice feed shame open despair creek road again ice least›.
Wi-Fi password: ‹purple monkey dishwasher› (ask at the desk)
The passphrase is ‹ocean drive in the rain›
the password is ‹password›
the PIN is ‹4821›
the password is ‹123456› for both
Use ‹hunter2x9› as the password.
log in as admin / ‹Tr0ub4dor&3›
Log in as bob/‹sunflower› today.
Sign in with ana@example.org / ‹sunflower›
The default credentials are admin:‹admin›
Login: \`carol\` / \`‹s3cret!›\`
user/pass: bob / ‹letmein›
The username and password are bob and ‹hunter2› there.
Use admin / ‹hunter2› there.
username bob, password ‹sunflower›
Connect as bob with password ‹sunflower› to see it.
Das Passwort ist ‹Sommer2024›
The password I use is ‹marigold›
password for the admin account: ‹marigold›
Try the password ‹marigold›
the VPN password (rotated weekly) is currently ‹marigold›
ssh root@10.0.0.1 (pw: ‹marigold›)
log into the dashboard as admin / ‹marigold›
ALTER ROLE bob PASSWORD '‹marigold›';
await page.getByLabel('Password').fill('‹marigold›')
curl -F password=‹marigold› localhost
`);

const NEAR_A_CUE = lines(`
Password (temporary): ‹marigold77›
I'll use ‹Tr0ub4dor&3› for the password
Here is the password⏎⏎‹k9Xw2pLq›
element: Password textbox⏎ref: e12⏎text: ‹Summer2024!›
cypher-shell -u neo4j -p ‹marigold77›
xfreerdp /u:bob /p:‹marigold77› /v:host
`);

it.each([...IN_PROTOCOLS, ...IN_PROSE, ...NEAR_A_CUE])('masks %j', (marked) => {
  const [text, masked] = [marked.replace(/[‹›]/g, ''), marked.replace(/‹.*?›/g, '[masked]')];
  expect(maskCredentials(text).text).toBe(masked);
  expect(maskCredentials(masked).count).toBe(0);
});

const CHOSEN = [
  'Passw0rd!',
  'Password123',
  'P@ssw0rd',
  'Sunflower1!',
  'Tr0ub4dor&3',
  'pa$$w0rd',
  'qwerty_99',
  'x7#Kp(2m',
];

it.each(['PASS §', 'a1 LOGIN bob §', 'AUTH §', 'the password is §', 'log in with bob / §', 'password: §'])(
  'in %j, the passwords that people choose are masked',
  (form) => {
    const masked = CHOSEN.map((password) => maskCredentials(form.replace('§', () => password)).text);
    expect(masked).toEqual(CHOSEN.map(() => form.replace('§', '[masked]')));
  },
);

it.each(
  lines(String.raw`
PASS formatting⏎FAIL spelling⏎PASS typecheck
PASS lint⏎PASS test_login2⏎PASS src/ftp2.test.ts⏎PASS 12/12⏎PASS parse-v2⏎PASS (35ms)
self.putcmd('PASS ' + password) or send("PASS %s\r\n")
pass arg1
250-AUTH PLAIN LOGIN⏎250 STARTTLS⏎AUTH TLS⏎AUTH failed⏎AUTH CRAM-MD5
Redis needs the AUTH command first.
a1 OK LOGIN completed⏎12:00:01 LOGIN bob failed⏎a login page appears
The password is incorrect.
The password is correct but the account is locked.
The password is stored in the vault, and the passphrase is never logged.
Your password is too short. The password is case-sensitive.
The password is automatically generated on first start.
The password is being sent over plain HTTP.
The password is a required string.
The password is the same as before.
the password is 1024 bytes at most
the password is $DB_PASSWORD, or the password is process.env.SECRET
the pin is high, and pwd is root
if password is sentinel: return
What is the password? This is the password field.
Log in with Google / GitHub, or sign in with email/password.
credentials: username/password
login: src/pages/login2.tsx
Start the server with password authentication.
It asks for a user name and password first.
The password is hard to guess. The password is probably in the env file. The password is temporary.
Login with password fails on Safari, in a form with password fields.
a1b2c3d4 Hash the password with argon2id and PBKDF2WithHmacSHA256 on Windows10
`),
)('leaves %j alone', (text) => {
  expect(maskCredentials(text).text).toBe(text);
});
