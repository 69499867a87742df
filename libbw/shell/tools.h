/* The options that take a value, for tools that stand in more than one table. */
#ifndef BW_SHELL_TOOLS_H
#define BW_SHELL_TOOLS_H

/* Each is the `value_options` and `dir_options` of a spec. */
#define NPM                                                                                                  \
	"--prefix -C -w --workspace --registry --tag --access --otp --loglevel --userconfig --cache "        \
	"--scope --package --call -c --script-shell --include --omit",                                       \
	        "--prefix -C"
#define PNPM                                                                                                 \
	"-C --dir -F --filter --filter-prod --registry --tag --access --otp --loglevel --reporter "          \
	"--package --publish-branch --workspace-concurrency",                                                \
	        "-C --dir"
#define YARN                                                                                                 \
	"--cwd --registry --tag --access --otp --new-version -p --package --from --include --exclude -j",    \
	        "--cwd"
#define BUN "--cwd -F --filter --registry --tag --access --otp -c --config -p --package -t --timeout", "--cwd"
#define CARGO                                                                                                \
	"-C -Z -p --package --manifest-path --config --color --registry --index --token --target "           \
	"--target-dir -F --features -j --jobs --profile --exclude --bin --test --example",                   \
	        "-C --manifest-path"
#define UV                                                                                                   \
	"--directory --project --with -w --with-editable --with-requirements -p --python --package "         \
	"--extra --no-extra --group --only-group --no-group --env-file --index --index-url --from "          \
	"--extra-index-url --default-index --config-file --cache-dir --color --resolution -u "               \
	"--username --password -t --token --publish-url --check-url --trusted-publishing "                   \
	"--link-mode -P --upgrade-package --reinstall-package --exclude-newer -f --find-links",              \
	        "--directory"
#define POETRY "-C --directory -P --project -r --repository -u --username -p --password", "-C --directory"
#define MISE "-C --cd -E --env -j --jobs -c --command", "-C --cd"
#define MAVEN                                                                                                \
	"-f --file -pl --projects -P --activate-profiles -s --settings -T --threads -D --define -rf -l",     \
	        "-f --file"
#define GRADLE                                                                                               \
	"-p --project-dir -x --exclude-task --tests -b -I --init-script -P -D --console", "-p --project-dir"
#define GO "-C -run -skip -bench -count -timeout -tags -o -p -parallel -coverprofile -ldflags -list", "-C"
#define DOCKER                                                                                               \
	"-H --host -c --context --config -l --log-level -f --file -t --tag --platform -p --project-name "    \
	"--profile --env-file --project-directory --tlscacert --tlscert --tlskey",                           \
	        NULL

#endif
