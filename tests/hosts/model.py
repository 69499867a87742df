"""A scripted model on loopback. It plays a list of steps and notes what it is told after each."""
import json
import threading
import time
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Callable, Optional

# Hosts write their transcripts a moment late, and no real model answers sooner than this.
THINKING_SECONDS = 0.3
# What every adapter reports for each reply: 100 in and 10 out.
TOKENS = 110


def words(content):
    """The text of a message, which is a string or a list of blocks."""
    if isinstance(content, str):
        return content
    return "\n".join(words(block.get("text") or block.get("content") or "") for block in content)


def events(*documents):
    return "".join(f"data: {json.dumps(document)}\n\n" for document in documents)


class Step:
    told = None  # what the host said next; None if it ended the session instead


@dataclass
class Shell(Step):
    command: str
    timeout: Optional[int] = None  # seconds
    background: bool = False


@dataclass
class Write(Step):
    path: str  # relative to the repository
    content: str


@dataclass
class Tool(Step):
    """A call in one host's own terms. `arguments` may be a function of everything told so far."""

    name: str
    arguments: object


@dataclass
class Finish(Step):
    """Tries to end the turn."""

    text: str = "Done."


@dataclass
class Meanwhile(Step):
    """Not a reply: something that happens while the model is thinking about its next one."""

    action: Callable


class Model(ThreadingHTTPServer):
    """`opening` is what it was told first, `left` the steps not reached, `faults` what went wrong in here.

    `apart` is for a subagent that runs beside the script: it maps words in its first message to one step.
    """

    def __init__(self, host):
        super().__init__(("127.0.0.1", 0), Handler)
        self.host = host
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.lock = threading.Lock()
        self.serial = 0
        self.apart = {}
        self.load([])
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def close(self):
        self.shutdown()
        self.server_close()

    def load(self, steps):
        self.left, self.heard, self.faults, self.last = list(steps), [], [], None

    @property
    def opening(self):
        return self.heard[0]

    def advance(self, told):
        for cue in self.apart:
            if cue in told:
                return self.apart.pop(cue)
        self.heard.append(told)
        if self.last:
            self.last.told = told
        while self.left and isinstance(self.left[0], Meanwhile):
            self.left.pop(0).action()
        time.sleep(THINKING_SECONDS)
        self.last = self.left.pop(0) if self.left else Finish()
        if isinstance(self.last, Tool) and callable(self.last.arguments):
            self.last.arguments = self.last.arguments("\n".join(self.heard))
        return self.last

    def answer(self, path, request):
        """The body of the reply, or None for a path that is not the model's."""
        if not self.host.serves(path):
            return None
        with self.lock:
            self.serial += 1
            told = self.host.told(request)
            return self.host.reply(Finish() if told is None else self.advance(told), request, self.serial)


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        try:
            body = self.server.answer(self.path, request)
        except Exception as fault:
            self.server.faults.append(fault)
            # Clients retry a 5xx for minutes.
            return self.send_error(400)
        if body is None:
            return self.send_error(404)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Content-Length", str(len(body.encode())))
        self.end_headers()
        self.wfile.write(body.encode())
