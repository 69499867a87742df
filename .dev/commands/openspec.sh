# openspec
# Validate and archive a change of bw sdd with a private copy of the real openspec

need build hosts
copy=$root/.cache/openspec-1.13.2
if [ ! -f "$copy/complete" ]; then
	step "Installing OpenSpec into $copy"
	mkdir -p "$copy"
	quietly npm install --no-audit --no-fund --ignore-scripts --prefix "$copy" @fission-ai/openspec@1.13.2
	touch "$copy/complete"
fi
install_to_scratch
step "Testing with OpenSpec"
BW=$prefix/bin/bw OPENSPEC=$copy/node_modules/.bin/openspec PYTHONPATH=tests/stories \
	python3 -B -m unittest discover -v -s tests/openspec "$@"
