# probes
# Publish with the real npm to a private registry, and lose the answers

need build probes
registry=$root/.cache/probes/verdaccio-6.8.0
private_copy npm verdaccio@6.8.0 "$registry"
export VERDACCIO=$registry/node_modules/.bin/verdaccio
test_installed tests/probes -v "$@"
