const lines = (text) =>
  text
    .trim()
    .replaceAll('\\`', '`')
    .replaceAll('$\\{', '${')
    .split('\n')
    .map((line) => line.replaceAll('⏎', '\n'));

/** Forms that can hold any password. `§` is its place. */
export const PASSWORD_FORMS = lines(`
DB_PASSWORD=§
DB_PASSWORD=§ npm start
export DB_PASSWORD='§'
DB_PASSWORD="§"
DB_PASSWORD_PROD=§
PGPASSWORD=§ psql -h db
SMTP_PASS=§
MYSQL_PWD=§
JWT_SECRET=§
VAULT_TOKEN=§
aws_secret_access_key = §
SECRET_KEY_BASE:          §
api_key: str = "§"
  password: §
password = §
spring.datasource.password=§
{"user": "app", "password": "§"}
'secret' => '§',
dbPassword := "§"
const PASSWORD: &str = "§";
os.environ["DB_PASSWORD"] = "§"
define('DB_PASSWORD', '§');
process.env.DB_PASSWORD || '§'
ENV DB_PASSWORD §
docker run -e POSTGRES_PASSWORD=§ postgres
- name: DB_PASSWORD⏎  value: "§"
    12→- name: DB_PASSWORD⏎    13→  value: §
{"name": "API_TOKEN", "value": "§"}
{"Value": "§", "Name": "/prod/db/password"}
<password>§</password>
<add key="DbPassword" value="§" />
<property><name>db.password</name><value>§</value></property>
<key>APIKey</key>⏎<string>§</string>
CREATE USER app IDENTIFIED BY '§';
ALTER ROLE app WITH PASSWORD '§';
machine example.org login app password §
machine example.org⏎  login app⏎  password §
requirepass §
Server=db;User Id=sa;Password=§;Database=main
curl -u admin:§ https://example.org
curl -sS --user 'admin:§' https://example.org
mysql -uroot -p§ main
mysqldump -h db -p'§' main
sshpass -p § ssh app@host
redis-cli -h cache -a § ping
docker login -u app -p § registry.example.org
echo '§' | docker login -u app --password-stdin
sqlcmd -S db -U sa -P '§'
openssl rsa -passin pass:§ -in key.pem
deploy --password § --yes
deploy --api-key=§
gh secret set DEPLOY_TOKEN --body '§'
postgres://app:§@db/main
smtp://ana@example.org:§@smtp.example.org:587
redis://:§@cache:6379/0
app:§@tcp(db:3306)/main
db.example.org:5432:main:app:§
`);

/** Forms whose syntax allows only the characters of a token. */
export const TOKEN_FORMS = lines(String.raw`
AZURE_OPENAI_KEY=§
GITHUB_TOKEN_CI=§
token: §
"refreshToken": "§"
//registry.example.org/:_authToken=§
aws configure set aws_secret_access_key §
Secret access key: §
X-Api-Key: §
headers.set("x-api-key", "§")
Authorization: Bearer §
Authorization: ApiKey §
Authorization: §
-H "Proxy-Authorization: Basic §"
Cookie: theme=dark; session=§; lang=en
Set-Cookie: sid=§; Path=/; HttpOnly
https://example.org/a?access_token=§&page=2
https://example.org/a?sv=2024&sig=§
https://example.org/a?X-Amz-Expires=60&X-Amz-Signature=§
$\{DB_PASSWORD:-§}
args: ["--token", "§"]
password: |⏎  §
the password is §
| password | § |
Access key ID,Secret access key⏎1234,§
 name | password⏎------+---------⏎ app  | §
INSERT INTO users (name, password) VALUES ('app', '§');
requests.get(url, auth=("app", "§"))
login("admin", "§")
WiFi.begin("home", "§");
cy.get('[name=password]').type('§')
ENV.fetch("DB_PASSWORD") { "§" }
`);

export const HARMLESS = lines(String.raw`
FAIL_TO_PASS=tests/a.py
PASS_TO_PASS: ["tests/test_io.py::test_read2"]
tests_pass: 1234/1240
--- PASS: TestParse2Files (0.00s)
PASS src/auth/token2.test.ts
git checkout sk-1234-fix-login
use the --password option
pass --password to log in, or --token instead
  --password string   Password for the registry
  --token TOKEN       Your token
commit 3f9a1c07be52d41e8a7c90b6f2d35e14a8c7b901
id 123e4567-e89b-42d3-a456-426614174000 toolu_01AbCdEfGhIjKlMnOpQrStUv
key: 3f9a1c07be52d41e8a7c90b6f2d35e14
CACHE_KEY=3f9a1c07be52d41e8a7c90b6f2d35e14
idempotency_key: "123e4567-e89b-42d3-a456-426614174000"
session_id: 123e4567-e89b-42d3-a456-426614174000
secret_id = "3f9a1c07be52d41e8a7c"
3f9a1c07be52 Rotate the token 9c1d07be52d4
task-0123456789abcdef0123456789 sk-spinner-double-bounce-large
max_tokens: 4096, inputTokens=123456789012345
MAX_TOKENS=100000000 TOKEN_LIMIT=100000000
PASSWORD_MIN_LENGTH=1234
nextPageToken: "CAoQAA3f9a1c07be52"
eos_token: "<|endoftext|>"
password: string; token: AccessToken2Response<T>
password?: string | undefined;
def login(user: str, password: Optional[str] = None):
const token = await refreshOAuth2Token(user);
apiKey: options.oauth2Credentials.apiKey,
connect(user=user, password=password)
connect(password=args.password)
self.password = password
password = getpass("Password: ")
const password = req.body.pw;
SECRET_KEY = os.environ["DJANGO_SECRET"]
API_KEY=os.getenv("OPENAI_API_KEY")
log("token=" + token + "&page=2")
if (password === confirmation2) return;
fields = ["password", "username"]
t("password", "Password")
"password": "Enter your password"
password: The password of the user.
Error: invalid password: must have 12 characters
API_KEY=$OPENAI_API_KEY PASSWORD=<your password>
DB_PASSWORD="$\{DB_PASSWORD}"
DB_PASSWORD=$(cat /run/secrets/db)
password: $\{{ secrets.DB_PASSWORD }}
password: "{{ vault_db_password }}"
password: !Ref DatabasePassword
set PASSWORD=%DB_PW%
DB_PASSWORD=********
DB_PASSWORD=⏎DB_HOST=db2.internal
password:⏎  type: string
DB_PASSWORD=op://prod/db/password
DB_PASSWORD_FILE=/run/secrets/db
PRIVATE_KEY=~/.ssh/id_ed25519
GOOGLE_APPLICATION_CREDENTIALS=/srv/app/sa-4f9a1c07.json
PWD=/srv/kiln2 OLDPWD=/srv
- name: DB_PASSWORD⏎  valueFrom:⏎    secretKeyRef:⏎      name: db-creds2⏎      key: password
secretName: tls-cert-2024
<input type="password" name="password" value={password} />
proxy_pass http://127.0.0.1:8123;
fetch(url, { credentials: "same-origin" })
mysql -u root -p main
mkdir -p build2/out && docker run -p 8123:80 -u 1000:1000 app
curl -u "$USER:$PASS" https://example.org
postgres://app:$\{DB_PASSWORD}@db/main
http://localhost:8123/users/a@b.example ssh://git@host:22/repo
https://registry.example.org:4873/@scope/pkg@1.2.3
Authorization: Bearer YOUR_API_TOKEN, or bearer authentication-scheme
Authorization: Bearer $TOKEN
Cookie: theme=dark; lang=en
src/auth/token.ts:52: export function readToken(path2)
"jsonwebtoken": "^9.0.2-beta.12"
const API_KEY = 'demo_key';
const SETTINGS_KEY = 'todo_settings_v1';
this.adminAPIKey = adminAPIKey;
Removes the folder identified by its path.
fix/password 3f9a1c07be52d41e8a7c90b6f2d35e14a8c7b901
DB_PASSWORD=\`cat pw.txt\`
Unexpected token 'abc123def456ghi' at line 3
Author: ana <ana2@example.org>
`);
