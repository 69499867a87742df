/* Secrets are masked, and nothing else is. */
#include "base/mask.h"
#include "rows.h"

static const char *masked(scope *s, const char *given)
{
	const char *once = mask_text(s, given), *twice = mask_text(s, once);

	return str_eq(once, twice) ? once : str_fmt(s, "%s, then %s", once, twice);
}

static const struct row secrets[] = {
	{ "GH_TOKEN=hush gh pr create", "GH_TOKEN=*** gh pr create" },
	{ "export apiKey='hush hush'; ls", "export apiKey=***; ls" },
	{ "PGPASSWORD=\"hush\" psql", "PGPASSWORD=*** psql" },
	{ "AWS_SECRET_ACCESS_KEY=a/b+c aws s3 ls", "AWS_SECRET_ACCESS_KEY=*** aws s3 ls" },
	{ "cargo publish --token hush -p a", "cargo publish --token *** -p a" },
	{ "npm publish --otp=123456", "npm publish --otp=***" },
	{ "npm config set //r.example/:_authToken hush", "npm config set //r.example/:_authToken ***" },
	{ "twine upload -u me -p hush a.whl", "twine upload -u me -p *** a.whl" },
	{ "mysql -u me -phush db; find . -print", "mysql -u me -p*** db; find . -print" },
	{ "redis-cli -a hush ping", "redis-cli -a *** ping" },
	{ "aws configure set aws_secret_access_key hush", "aws configure set aws_secret_access_key ***" },
	{ "echo '-----BEGIN RSA PRIVATE KEY-----\nhu+sh\n-----END RSA PRIVATE KEY-----' > k",
	  "echo '-----BEGIN RSA PRIVATE KEY-----***-----END RSA PRIVATE KEY-----' > k" },
	{ "uv publish -t hush", "uv publish -t ***" },
	{ "docker login -p hush r.example", "docker login -p *** r.example" },
	{ "gh secret set NAME --body hush", "gh secret set NAME --body ***" },
	{ "curl -H 'Authorization: Bearer hush' u", "curl -H 'Authorization: ***' u" },
	{ "curl -H \"X-Api-Key: hush\" u", "curl -H \"X-Api-Key: ***\" u" },
	{ "curl -H Authorization:hush u", "curl -H Authorization:*** u" },
	{ "curl -su me:hush u", "curl -su *** u" },
	{ "curl -ume:hush u", "curl -u*** u" },
	{ "curl -d '{\"password\": \"hush\", \"user\": \"me\"}' u",
	  "curl -d '{\"password\": ***, \"user\": \"me\"}' u" },
	{ "curl -d \"{\\\"token\\\":\\\"hush\\\"}\" u", "curl -d \"{\\\"token\\\":***}\" u" },
	{ "curl 'https://a.example/?access_token=hush&page=2'",
	  "curl 'https://a.example/?access_token=***&page=2'" },
	{ "curl -d a=1 https://hooks.slack.com/services/T0/B0/hush",
	  "curl -d a=1 https://hooks.slack.com/services/***" },
	{ "git push https://me:hu@sh@a.example/r.git", "git push https://***@a.example/r.git" },
	{ "git push https://me:hu/sh@a.example/r@1", "git push https://***@a.example/r@1" },
	{ "git status; ./ship -u admin:hush a", "git status; ./ship -u admin:*** a" },
	{ "./ship --user='admin:hush hush' a", "./ship --user='admin:***' a" },
	{ "echo a; echo 'hu|sh' | docker login --password-stdin",
	  "echo a; echo *** | docker login --password-stdin" },
	{ "sh -c 'printf %s hush|helm registry login --password-stdin'",
	  "sh -c 'printf ***|helm registry login --password-stdin'" },
	{ "gh auth login --with-token <<< hush", "gh auth login --with-token <<< ***" },
	{ "echo ghp_aaaaaaaaaaaaaaaaaaaaaaaa | gh auth login", "echo *** | gh auth login" },
	{ "{\"secret\": \"hush\", \"n\": 1}", "{\"secret\": ***, \"n\": 1}" },
};

static const struct row plain[] = {
	{ "git push -u origin main", "git push -u origin main" },
	{ "git push ssh://git@a.example/r.git", "git push ssh://git@a.example/r.git" },
	{ "git commit --author=me -m 'fix the token parser'",
	  "git commit --author=me -m 'fix the token parser'" },
	{ "gh auth login --with-token < file", "gh auth login --with-token < file" },
	{ "docker login --password-stdin -u me", "docker login --password-stdin -u me" },
	{ "KEYBOARD=us PATH=/bin mkdir -p a", "KEYBOARD=us PATH=/bin mkdir -p a" },
	{ "uv run pytest -p no:cacheprovider", "uv run pytest -p no:cacheprovider" },
	{ "pytest tests/test_auth.py::test_login -q", "pytest tests/test_auth.py::test_login -q" },
	{ "git push origin -u HEAD:main", "git push origin -u HEAD:main" },
	{ "./ship -u https://a.example -u a.example:80", "./ship -u https://a.example -u a.example:80" },
	{ "npm view http://a.example:4873/@a/b", "npm view http://a.example:4873/@a/b" },
	{ "echo plain | cat", "echo plain | cat" },
	{ "cargo test auth::login", "cargo test auth::login" },
	{ "git push origin fix-auth:main", "git push origin fix-auth:main" },
};

static const char *masked_words(scope *s, const char *given)
{
	strs words = mask_words(s, strs_split(s, given, "|").at);

	return strs_join(s, &words, "|");
}

static const struct row words[] = {
	{ "deploy|--password|two words|prod", "deploy|--password|***|prod" },
	{ "deploy|--token=two words|prod", "deploy|--token=***|prod" },
	{ "curl|-H|Authorization: Basic hush|u", "curl|-H|Authorization: ***|u" },
	{ "ship|-u|admin:hush", "ship|-u|admin:***" },
	{ "curl|-u|me:hush|-u|me", "curl|-u|***|-u|me" },
};

static const struct row urls[] = {
	{ "https://me:hush@a.example/a@b", "https://a.example/a@b" },
	{ "https://me:hu/sh@a.example/a", "https://a.example/a" },
	{ "ssh://git@a.example/r", "ssh://git@a.example/r" },
	{ "git@a.example:r.git", "git@a.example:r.git" },
};

int main(void)
{
	return RUN_ROWS(secrets, masked) + RUN_ROWS(plain, masked) + RUN_ROWS(words, masked_words) +
	               RUN_ROWS(urls, mask_url) >
	       0;
}
