#include "runners/options.h"

#include <stddef.h>

const char options_of_every_tool[] =
        "-q -v --quiet --verbose --silent --color --colors --no-color --no-colors --no-progress --reporter=";

const char options_of_every_runner[] =
        "-x --bail# --exitfirst --fail-fast --no-fail-fast --reporters= --test-reporter= "
        "--test-reporter-destination= --coverage --no-coverage --coverage.* --coverageReporters= --cov? "
        "--cov-report= --runInBand --run --ci --no-watch --watchAll# --forceExit "
        "--detectOpenHandles "
        "--maxWorkers= --workers= --no-cache --passWithNoTests --tb= --no-header --nocapture "
        "--output-on-failure --timeout= --testTimeout= --test-timeout= --test-concurrency= --noEmit "
        "--pretty# "
        "--max-warnings= --outputFile= --json";

#define OTHER_TARGETS "all clean build compile lint typecheck check test fmt format vet install"
#define JS_RUNNERS "node tsx jest vitest mocha ava tap playwright"

const struct tool_options tool_options[] = {
	{ "npm",
	  "-s --loglevel= --if-present --prefix|-C= --foreground-scripts --no-audit --no-fund --offline",
	  "--workspace|-w=", "--workspaces|--ws|-ws --include-workspace-root", .hands_on = true },
	{ "pnpm",
	  "-s --loglevel= --if-present --dir|-C= --stream --parallel --sequential --no-bail "
	  "--aggregate-output "
	  "--workspace-concurrency= --reporter-hide-prefix",
	  "--filter|-F= --filter-prod=", "--recursive|-r --workspace-root|-w --include-workspace-root",
	  .hands_on = true },
	{ "yarn",
	  "-s --cwd= --non-interactive -p --parallel -i --interlaced --topological --topological-dev -j=",
	  "--include= --exclude= --from=", "--all|-A --workspaces", "foreach", .hands_on = true },
	{ "bun",
	  "--cwd= --if-present --bun --dots --only-failures --rerun-each= --randomize --coverage-reporter= "
	  "--reporter-outfile= --elide-lines=",
	  "--filter|-F= --test-name-pattern|-t=", "--workspaces --todo", .hands_on = true },
	{ "deno", "-A --allow-* --parallel --fail-fast --coverage --cwd= --trace-leaks --shuffle",
	  "--filter= --ignore=", "--doc", .starts_others = true },
	{ "turbo nx lerna",
	  "--force --continue --concurrency= --parallel# --output-logs= --log-order= --ui= --stream "
	  "--no-daemon "
	  "--skip-nx-cache --output-style= --no-bail -t --target --targets --all",
	  "--filter|-F|--scope= --projects|-p= --exclude= --base= --head=", NULL, OTHER_TARGETS,
	  .hands_on = true },
	{ "make gmake",
	  "--jobs|-j# -l# -s -k --keep-going -B --always-make --directory|-C= --no-print-directory -w "
	  "--output-sync -O= --jobserver-auth= --jobserver-fds=",
	  "--file|-f|--makefile=", NULL, OTHER_TARGETS " V VERBOSE CC CXX CTEST_OUTPUT_ON_FAILURE",
	  .starts_others = true },
	{ "ninja", "-j= -k= -l= -C=", "-f=", NULL, OTHER_TARGETS, .starts_others = true },
	{ "just task mise composer rake rails hatch",
	  "--working-directory|--working-dir|--dir|--cd|-d= -C= --trace --no-interaction --no-ansi",
	  .hands_on = true },

	{ "node tsx",
	  "--test --run --test-reporter= --test-reporter-destination= --test-concurrency= --test-timeout= "
	  "--test-force-exit --test-coverage-* --experimental-* --no-experimental-* --no-warnings "
	  "--no-deprecation --disable-warning= --trace-* --enable-source-maps --expose-gc "
	  "--max-old-space-size= --import= --require|-r= --loader= --env-file=",
	  "--test-name-pattern= --test-skip-pattern= --test-shard= --test-only --test-rerun-failures= "
	  "--test-update-snapshots" },
	{ "jest",
	  "-i -w= -b# --noStackTrace --useStderr --logHeapUsage --expand --randomize --collectCoverage "
	  "--coverageDirectory= --no-watchman --runTestsByPath",
	  "--testNamePattern|-t= --testPathPattern|--testPathPatterns= --testPathIgnorePatterns= "
	  "--config|-c= "
	  "--selectProjects= --shard= --onlyChanged|-o --onlyFailures|-f --changedSince=",
	  .hands_on = true },
	{ "vitest",
	  "--root|-r= --pool= --poolOptions.* --no-file-parallelism --no-isolate --minWorkers= "
	  "--hideSkippedTests --logHeapUsage --sequence.* --disable-console-intercept",
	  "--testNamePattern|-t= --project= --config|-c= --shard= --dir= --exclude=", "--typecheck", "run",
	  .hands_on = true },
	{ "mocha",
	  "-R= -b --bail -c -C --exit --timeout|-t= --slow|-s= --parallel|-p --jobs|-j= --full-trace "
	  "--check-leaks --forbid-only --forbid-pending --reporter-option|--reporter-options|-O= "
	  "--require|-r=",
	  "--grep|-g= --fgrep|-f= --invert|-i --ignore|--exclude= --config=", "--recursive" },
	{ "borp",
	  "-r= --concurrency|-c= -t= --no-timeout --expose-gc -C --coverage-exclude|-X= --coverage-html "
	  "--check-coverage --lines= --branches= --functions= --statements=",
	  "--only|-o --pattern|-p= --ignore|-i=" },
	{ "playwright",
	  "-x --workers|-j= --headed --trace= --timeout= --max-failures= --retries= --repeat-each= --output= "
	  "--forbid-only --fully-parallel",
	  "--grep|-g= --grep-invert= --project= --shard= --config|-c=" },
	{ "eslint oxlint stylelint biome",
	  "--format|-f= --cache --no-cache --cache-location= --max-warnings= --output-file|-o= --fix --write "
	  "--report-unused-disable-directives --max-diagnostics= --deny-warnings --error-on-warnings",
	  "--config|-c= --ext= --rule= --ignore-pattern=" },
	{ "tsc vue-tsc tsgo",
	  "--noEmit# --pretty# --incremental# --noErrorTruncation --diagnostics --extendedDiagnostics "
	  "--listFiles --force",
	  "--project|-p=", "--build|-b --strict", NULL,
	  "--project=. --project=./ --project=tsconfig.json --project=./tsconfig.json" },

	{ "pytest py.test",
	  "-x --exitfirst -s -l --showlocals -r= --tb= --capture= --color= --no-header --no-summary "
	  "--maxfail= "
	  "--durations= --durations-min= --disable-warnings --disable-pytest-warnings -W= --numprocesses|-n= "
	  "--dist= --cov? --cov-report= --cov-config= --cov-fail-under= --cov-branch --cov-append --no-cov "
	  "--junitxml|--junit-xml= --timeout= --strict-markers --strict-config --ff|--failed-first "
	  "--nf|--new-first --cache-clear --full-trace --show-capture= --log-level= --log-cli-level= "
	  "--basetemp= --import-mode= --asyncio-mode= --randomly-seed= --continue-on-collection-errors",
	  "-k= -m= -p= -c= --override-ini|-o= --deselect= --ignore= --ignore-glob= --last-failed|--lf "
	  "--rootdir=",
	  "--doctest-modules --runxfail", NULL,
	  "-p=no:cacheprovider -p=no:warnings -p=no:randomly -p=no:sugar -p=no:cov -p=no:xdist -p=no:logging "
	  "--override-ini=log_* --override-ini=cache_dir=* --override-ini=console_output_style=*" },
	{ "unittest nose2 manage.py django-admin",
	  "--buffer|-b --failfast|-f --catch|-c --locals --durations= --verbosity= --parallel# --keepdb "
	  "--noinput|--no-input --top-level-directory|-t=",
	  "-k= --start-directory|-s= --pattern|-p= --tag= --exclude-tag=", NULL, "discover",
	  "--start-directory=. --pattern=test\\*.py" },
	{ "tox nox", "--parallel|-p# --recreate|-r -R", "-e|-s|--session|--sessions= -k= -m=", NULL, "run",
	  .starts_others = true },
	{ "ruff flake8 pylint",
	  "--output-format= --format= --no-cache --statistics --count --show-source --show-fixes --fix "
	  "--no-fix --jobs|-j= --score=",
	  "--select= --ignore= --extend-ignore= --exclude= --config= --disable= --max-line-length=",
	  "--extend-select=" },
	{ "mypy pyright basedpyright ty pyrefly",
	  "--pretty --show-* --hide-error-* --no-error-summary --no-color-output --no-incremental "
	  "--cache-dir= "
	  "--outputjson --stats --output-format=",
	  "--package|-p= --module|-m= --config-file= --exclude=", "--strict" },

	{ "cargo",
	  "--color= --jobs|-j= --locked --frozen --offline --release|-r --no-fail-fast --fail-fast "
	  "--keep-going "
	  "--message-format= --target-dir= --manifest-path= -C= --timings --nocapture|--no-capture "
	  "--show-output --test-threads= --format= --status-level= --final-status-level= --failure-output= "
	  "--success-output= --hide-progress-bar --retries= --no-deps",
	  "--package|-p= --test= --bin= --example= --exclude= --skip= --filterset|-E= --partition= "
	  "--allow|-A=",
	  "--workspace|--all --all-features --all-targets --features|-F= --include-ignored --deny|-D= "
	  "--warn|-W=",
	  "nextest llvm-cov +*" },
	{ "go staticcheck",
	  "-count= -timeout= -p= -parallel= -race -cover -covermode= -coverprofile= -coverpkg= -json "
	  "-failfast "
	  "-shuffle= -fullpath -mod= -modcacherw -buildvcs -trimpath -ldflags= -gcflags= -o= -C= -x -a -vet= "
	  "-benchmem",
	  "-run= -skip= -short", "-tags= -bench=", NULL, "-short=false -run=.", .go_style = true },
	{ "gotestsum", "-format|-f= -junitfile= -jsonfile= -count= -timeout= -race -cover -coverprofile=",
	  "-run= -skip= -short", "-tags=", .go_style = true },
	{ "golangci-lint", "-timeout= -out-format= -fix -verbose -color= -concurrency|-j=",
	  "-config|-c= -disable|-D=", .go_style = true },

	{ "ctest",
	  "--output-on-failure --parallel|-j# --test-dir= -V -VV -Q --extra-verbose --progress --timeout= "
	  "--stop-on-failure --schedule-random --build-config|-C= --output-junit= --output-log|-O= "
	  "--no-tests=",
	  "--tests-regex|-R= --exclude-regex|-E= --label-regex|-L= --label-exclude|-LE= -I= --preset=",
	  .starts_others = true },
	{ "cmake", "--build= --parallel|-j# --config= --clean-first", "--target|-t= --preset=", NULL, NULL,
	  "--target=all --target=test", .starts_others = true },
	{ "meson",
	  "-C= --print-errorlogs --num-processes|--jobs|-j= --timeout-multiplier|-t= --maxfail= --repeat= "
	  "--no-stdsplit --logbase=",
	  "--suite= --no-suite= --setup= --slice= --test-args=", .starts_others = true },
	{ "bazel bazelisk",
	  "--test_output= --test_summary= --keep_going|-k --jobs|-j= --nocache_test_results",
	  "--test_filter= --test_tag_filters=" },
	{ "shellcheck", "--format|-f= -x --external-sources", "--exclude|-e= --severity|-S= --shell|-s=" },
	{ "mvn mvnw",
	  "--batch-mode|-B --no-transfer-progress|-ntp --offline|-o --errors|-e -X -U -V --threads|-T= "
	  "--fail-at-end|-fae --fail-fast|-ff --file|-f= --settings|-s=",
	  "--projects|-pl= --define|-D= --activate-profiles|-P= --resume-from|-rf=", "--also-make|-am",
	  OTHER_TARGETS " package verify",
	  "--define=style.color=* --define=trimStackTrace=* --define=surefire.useFile=* "
	  "--define=maven.repo.local=* --define=skipTests=false" },
	{ "gradle gradlew",
	  "--info|-i --warn|-w --stacktrace|-s --console= --no-daemon --daemon --offline --parallel "
	  "--continue "
	  "--rerun --rerun-tasks --build-cache --no-build-cache --warning-mode= --max-workers= --fail-fast "
	  "--project-dir|-p= --configuration-cache --no-configuration-cache",
	  "--tests= --exclude-task|-x=", NULL, OTHER_TARGETS " assemble cleanTest" },
	{ "dotnet",
	  "--verbosity|-v= --logger|-l= --nologo --no-restore --configuration|-c= --collect= "
	  "--results-directory= --blame --tl",
	  "--filter= --framework|-f=" },
	{ "swift", "--parallel --package-path= --configuration|-c= --enable-code-coverage",
	  "--filter= --skip=" },
	{ "rspec",
	  "--format|-f= --out|-o= --fail-fast --no-fail-fast --backtrace|-b --profile|-p# --order= --seed= "
	  "--force-color --warnings|-w --require|-r= -I=",
	  "--example|-e= --tag|-t= --pattern|-P= --exclude-pattern=" },
	{ "rubocop standardrb",
	  "--format|-f= --parallel|-P --display-cop-names|-D --cache=", "--only= --except=" },
	{ "phpunit pest artisan",
	  "--testdox --stop-on-* --display-* --fail-on-* --no-coverage --coverage-text --coverage-html= "
	  "--coverage-clover= --log-junit= --order-by= --parallel --compact --debug",
	  "--filter= --testsuite= --group= --exclude-group= --configuration|-c=" },
	{ "phpstan", "--memory-limit= --error-format= --no-ansi", "--level|-l= --configuration|-c=" },
	{ NULL },
};

const struct selecting_variable selecting_variables[] = {
	{ "PYTEST_ADDOPTS", "pytest py.test", "pytest" },
	{ "GOFLAGS", "go gotestsum", "go", true },
	{ "NODE_OPTIONS", JS_RUNNERS, "node", true },
	{ "MOCHA_OPTIONS", "mocha", "mocha" },
	{ "SPEC_OPTS", "rspec", "rspec" },
	{ "MAVEN_ARGS", "mvn mvnw", "mvn" },
	{ "SHELLCHECK_OPTS", "shellcheck", "shellcheck" },
	{ "npm_config_workspace NPM_CONFIG_WORKSPACE npm_config_filter", "npm pnpm" },
	{ "TOXENV TOX_SKIP_ENV NOXSESSION", "tox nox" },
	{ "TEST TESTS TESTOPTS SPEC", "make gmake rake rails" },
	{ "GTEST_FILTER GTEST_TOTAL_SHARDS CMOCKA_TEST_FILTER CMOCKA_SKIP_FILTER CK_RUN_SUITE CK_RUN_CASE",
	  "ctest meson" },
	{ "NEXTEST_PROFILE", "cargo" },
	{ NULL },
};
