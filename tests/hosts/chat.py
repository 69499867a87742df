"""The Chat Completions API, for the hosts that speak it. A subclass supplies call(step)."""
import json

from model import Finish, events, words


class ChatHost:
    def __init__(self, repo):
        self.repo = repo

    def serves(self, path):
        return path == "/v1/chat/completions"

    def told(self, request):
        if not request.get("tools"):
            return None
        news = []
        for message in request["messages"]:
            news = [] if message["role"] == "assistant" else [*news, words(message["content"])]
        return "\n".join(news)

    def reply(self, step, request, serial):
        if isinstance(step, Finish):
            delta, reason = {"content": step.text}, "stop"
        else:
            name, arguments = self.call(step)
            call = {"index": 0, "id": f"call_{serial}", "type": "function",
                    "function": {"name": name, "arguments": json.dumps(arguments)}}
            delta, reason = {"tool_calls": [call]}, "tool_calls"
        chunk = {"id": f"chat_{serial}", "object": "chat.completion.chunk", "model": request["model"]}
        usage = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}
        return events(
            {**chunk, "choices": [{"index": 0, "delta": {"role": "assistant", **delta}}]},
            {**chunk, "choices": [{"index": 0, "delta": {}, "finish_reason": reason}], "usage": usage},
        ) + "data: [DONE]\n\n"
