// Pi's own API. Every Pi answers to its former name here, and only the newer ones to its present name.
export * from "@mariozechner/pi-coding-agent";
