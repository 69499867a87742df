"""A real Verdaccio on loopback, with no upstream, behind a relay that can lose its answers."""
import http.client
import json
import os
import socket
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from effects import wait_for
from harness import Scratch


class Verdaccio:
    def __init__(self):
        self.scratch = Scratch()
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.scratch.write("config.yaml", {
            "storage": "./storage", "uplinks": {}, "web": {"enable": False},
            "auth": {"htpasswd": {"file": "./htpasswd"}}, "log": {"type": "stdout", "level": "fatal"},
            "packages": {"**": {"access": "$all", "publish": "$all"}}})
        self.process = subprocess.Popen(
            [os.environ["VERDACCIO"], "--config", "config.yaml", "--listen", f"127.0.0.1:{self.port}"],
            cwd=self.scratch.dir, env=self.scratch.env, stdout=subprocess.DEVNULL)

    def wait(self):
        def listening():
            if self.process.poll() is not None:
                raise AssertionError(f"Verdaccio exited {self.process.returncode}")
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", self.port)) == 0
        wait_for(listening)

    def ask(self, method, path, body=None):
        connection = http.client.HTTPConnection("127.0.0.1", self.port)
        try:
            connection.request(method, path, body, {"Content-Type": "application/json"})
            answer = connection.getresponse()
            return answer.status, answer.read()
        finally:
            connection.close()

    def versions(self, name):
        return list(json.loads(self.ask("GET", "/" + name.replace("/", "%2f"))[1]).get("versions", {}))

    def close(self):
        self.process.kill()
        self.process.wait()
        self.scratch.close()


class Handler(BaseHTTPRequestHandler):
    def serve(self):
        relay = self.server
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        fault = relay.faults.pop(0) if self.command == "PUT" and relay.faults else None
        if relay.down or fault == "refuse":
            status, text = 503, b"{}"
        elif relay.registry:
            status, text = relay.registry.ask(self.command, self.path, body)
        else:
            status, text = 404, b"{}"
        if fault != "drop":
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(text)))
            self.end_headers()
            self.wfile.write(text)

    do_GET = do_PUT = serve

    def log_message(self, *args):
        pass


class Relay(ThreadingHTTPServer):
    """`faults` says what becomes of the next publishes: "drop" loses the answer, "refuse" the request.

    Without a registry behind it, it knows no package.
    """

    def __init__(self, registry=None):
        super().__init__(("127.0.0.1", 0), Handler)
        self.registry, self.faults, self.down = registry, [], False
        self.url = f"http://127.0.0.1:{self.server_port}/"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.shutdown()
        self.server_close()
