"""Answers the tuner's requests with a pickled function, in a process that may crash. It is copied beside a spec."""

import json
import os
import pickle
import sys
import traceback


def serve(file: str) -> None:
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    # Nothing that the function prints can pass for a reply.
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    with open(file, "rb") as pickled:
        folder, sys.path[:] = pickle.load(pickled)
        os.chdir(folder)
        function = pickle.load(pickled)
    for line in sys.stdin:
        request = json.loads(line)
        try:
            reply = json.dumps({**function(request), "id": request["id"]}, default=lambda number: number.item())
        except Exception as failure:
            reply = json.dumps({"error": traceback.format_exception_only(failure)[-1].strip(), "id": request["id"]})
        print(reply, file=replies, flush=True)


if __name__ == "__main__":
    serve(sys.argv[1])
