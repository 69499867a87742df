/* db-migrate: a command that resets a database, or migrates one that is deployed. */
#include "kinds/parts.h"

struct migration {
	const char *tool;
	bool resets;
};
static const struct layout layout =
        LAYOUT(migration, FIELD(migration, tool, "tool"), FIELD(migration, resets, "resets"));

/* Which database the line says that it means. Of several hints, the last in this list wins. */
enum database { DB_UNSTATED, DB_LOCAL, DB_OF_TESTS, DB_DEPLOYED };

static enum database database_of(scope *s, const char *word)
{
	const char *equals = word + strcspn(word, "=:"), *value = *equals == '=' ? equals + 1 : word;

	value = str_or(str_after(value, "jdbc:"), value);
	if (strstr(value, "://"))
		return url_is_loopback(s, value) || strstr(value, ":///") ? DB_LOCAL : DB_DEPLOYED;
	/* As in `app.settings.production` and `$PROD_DATABASE_URL`. */
	strs parts = strs_split(s, str_lower(s, value), "._-/${}");

	if (str_among(word, "--remote --linked") ||
	    FIND(part, parts, str_among(part, "production prod staging")))
		return DB_DEPLOYED;
	if (str_among(value, "test testing"))
		return DB_OF_TESTS;
	return str_eq(word, "--local") ? DB_LOCAL : DB_UNSTATED;
}

static enum database database_meant(const struct command_match *m)
{
	sh_words lists[] = { m->command->variables, words_from(m->command->words, 1) };
	enum database meant = DB_UNSTATED;

	EACH_ROW(list, lists)
		EACH(word, *list) {
			enum database each = database_of(m->s, word->text);

			meant = each > meant ? each : meant;
		}
	return meant;
}

/* A developer's own database may hold what nothing can bring back; that of the tests does not. */
static bool resets(struct command_match *m)
{
	*(struct migration *)m->stated = (struct migration){ m->command->program, true };
	return database_meant(m) != DB_OF_TESTS;
}

/* A command that is just as much a part of everyday development. */
static bool migrates(struct command_match *m)
{
	*(struct migration *)m->stated = (struct migration){ m->command->program };
	return database_meant(m) == DB_DEPLOYED;
}

/* A command that is made for deployed databases. */
static bool migrates_deployed(struct command_match *m)
{
	return migrates(m) || database_meant(m) == DB_UNSTATED;
}

static bool read_schema_push(struct command_match *m)
{
	return args_flag(&m->args, "--force-reset --accept-data-loss --force") ? resets(m) : migrates(m);
}

/* Rake takes any number of tasks. */
static bool read_tasks(struct command_match *m)
{
	bool migrating = false;

	EACH(task, m->args.operands) {
		if (str_among(task->text,
		              "db:reset db:drop db:drop:all db:purge db:truncate_all db:schema:load "
		              "db:migrate:reset db:seed:replant"))
			return resets(m);
		migrating |= str_among(task->text, "db:migrate db:migrate:up db:migrate:down db:migrate:redo "
		                                   "db:rollback db:prepare");
	}
	return migrating && migrates(m);
}

#define PRISMA "--schema --config --url", NULL, "-h"
#define SEQUELIZE "--env --url --config", NULL, "-h"

static const struct kind_command commands[] = {
	{ { "prisma", "migrate reset", PRISMA }, resets },
	{ { "prisma", "migrate deploy", PRISMA }, migrates_deployed },
	{ { "prisma", "migrate dev|resolve", PRISMA }, migrates },
	{ { "prisma", "db push", PRISMA }, read_schema_push },
	{ { "drizzle-kit", "push|migrate", "--config", NULL, "--explain -h" }, read_schema_push },
	{ { "rails rake", NULL, NULL, NULL, "-n --dry-run -T --tasks -D -h" }, read_tasks },
	{ { "manage.py django-admin", "flush|reset_db", NULL, NULL, "-h" }, resets },
	{ { "manage.py django-admin", "migrate", NULL, NULL, "--plan --check -h" }, migrates },
	{ { "artisan", "migrate:fresh|migrate:reset|migrate:refresh|db:wipe", NULL, NULL, "--pretend -h" },
	  resets },
	{ { "artisan", "migrate|migrate:rollback", NULL, NULL, "--pretend -h" }, migrates },
	{ { "mix", "ecto.reset|ecto.drop" }, resets },
	{ { "mix", "ecto.migrate|ecto.rollback" }, migrates },
	{ { "alembic", "upgrade|downgrade", "-c --config -n --name -x", NULL, "--sql -h" }, migrates },
	{ { "sequelize sequelize-cli", "db:drop|db:migrate:undo:all", SEQUELIZE }, resets },
	{ { "knex sequelize sequelize-cli typeorm",
	    "migrate:latest|migrate:up|migrate:down|migrate:rollback|db:migrate|db:migrate:undo|migration:"
	    "run|"
	    "migration:revert",
	    SEQUELIZE },
	  migrates },
	{ { "typeorm", "schema:drop", "-d --dataSource", NULL, "-h" }, resets },
	{ { "supabase", "db reset", NULL, NULL, "-h" }, resets },
	{ { "supabase", "db push", NULL, NULL, "--dry-run -h" }, migrates_deployed },
	{ { "wrangler", "d1 migrations apply", "-c --config -e --env", NULL, "--local -h" }, migrates },
	{ { "flyway liquibase dbmate", "clean|drop-all|dropAll|drop", NULL, NULL, "-h", true }, resets },
	{ { "flyway liquibase", "migrate|undo|update|rollback", NULL, NULL, "-h", true }, migrates_deployed },
	{ { "dbmate", "up|migrate|down|rollback", "-u --url -e --env", NULL, "-h" }, migrates },
	{ { "diesel sqlx", "database|db reset|drop", NULL, NULL, "-h" }, resets },
	{ { "diesel sqlx", "migration|migrate run|revert|redo", NULL, NULL, "--dry-run -h" }, migrates },
	{ { "dropdb", NULL, NULL, NULL, "-V --version" }, resets },
	{ { 0 } },
};

static const char *describe(scope *s, const struct action *action, const void *words, const void *expect)
{
	const struct migration *stated = words;

	(void)expect;
	return stated->tool
	               ? str_fmt(s, "%s database with %s", stated->resets ? "reset a" : "migrate a deployed",
	                         quoted_command(s, action))
	               : NULL;
}

const struct kind db_migrate_kind = { "db-migrate",         commands,      .minor = true, &layout,
	                              .describe = describe, .opt_in = true };
