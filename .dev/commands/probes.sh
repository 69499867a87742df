# probes
# Publish with the real npm to a private registry, and lose the answers

need build probes
registry=$root/.cache/probes/verdaccio-6.8.0
if [ ! -f "$registry/complete" ]; then
	step "Installing Verdaccio into $registry"
	mkdir -p "$registry"
	quietly npm install --no-audit --no-fund --ignore-scripts --prefix "$registry" verdaccio@6.8.0
	touch "$registry/complete"
fi
install_to_scratch
step "Testing against Verdaccio"
BW=$prefix/bin/bw VERDACCIO=$registry/node_modules/.bin/verdaccio PYTHONPATH=tests/stories \
	python3 -B -m unittest discover -v -s tests/probes "$@"
