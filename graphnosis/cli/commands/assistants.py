"""Assistants: serving them, their configuration, and the access log."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from typing import Annotated

import typer

from graphnosis.cli.invocation import Invocation
from graphnosis.cli.output import Output, complain, harmless, listed
from graphnosis.cli.registry import CortexOption, LimitOption, app, command, group
from graphnosis.cortex.assisting import configuration, log
from graphnosis.cortex.core import Core
from graphnosis.scheduler.service import Scheduler
from graphnosis.scheduler.worker import Worker

commands = group("assistants", "Connect AI assistants, and see what they did.")
_IDS_SHOWN = 10


@command("serve")
def serve(invocation: Invocation) -> Output:
    """Tend the cortex and answer assistants, without a window, until stopped."""
    with closing(invocation.unlock()) as bare, _stop_signals() as stopped, ExitStack() as services:
        worker = Worker()
        core = worker.serving(bare)
        scheduler = Scheduler(core, on_notice=complain, on_error=lambda error: complain(str(error)))
        services.callback(scheduler.stop)
        services.callback(worker.stop)  # runs first, so that the scheduler has no plan to wait for
        scheduler.start()
        services.enter_context(invocation.faces.listening(core))
        print(harmless(f"Ready: serving {core.folder}. Ctrl+C locks it."), file=sys.stderr, flush=True)
        while not stopped.wait(0.5):  # on Windows, a signal does not interrupt a wait
            pass
    return Output({"stopped": True}, ["Locked."])


@contextmanager
def _stop_signals() -> Iterator[threading.Event]:
    stopped = threading.Event()

    def stop(*_: object) -> None:
        # A handler runs between two steps of the main thread, which may hold the event's lock.
        threading.Thread(target=stopped.set).start()

    usual = {number: signal.signal(number, stop) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield stopped
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler)


@app.command("mcp")
def mcp(context: typer.Context, cortex: CortexOption = None) -> None:
    """The MCP server that an assistant starts. It holds no key, and relays to the window or `serve`."""
    invocation: Invocation = context.obj
    invocation.chosen_folder = cortex or invocation.chosen_folder
    with suppress(KeyboardInterrupt):
        invocation.faces.relay(invocation.folder)


@command("config", commands)
def show_configuration(
    invocation: Invocation,
    client: Annotated[str | None, typer.Argument(help="claude-desktop, claude-code, cursor or vscode.")] = None,
) -> Output:
    """Print what to paste into an assistant. With its name, only the text."""
    every = configuration.configurations(invocation.folder)
    if client is None:
        return Output(every, [f"{each.title}: {each.where}\n\n{each.text}\n" for each in every])
    for each in every:
        if each.client == client:
            return Output(each, [each.text])
    raise typer.BadParameter(f"The assistant is one of: {', '.join(each.client for each in every)}.")


@command("list", commands)
def list_assistants(core: Core) -> Output:
    """List the assistants that have called."""
    return listed(
        log.assistants(core),
        lambda each: f"{each.name:<24}calls: {each.calls:<8,}last: {each.last_call[:19]}Z",
        "No assistant has called yet. `assistants config` shows how to connect one.",
    )


@command("log", commands)
def show_log(
    core: Core,
    assistant: Annotated[str | None, typer.Option(metavar="NAME", help="Only this assistant.")] = None,
    limit: LimitOption = None,
) -> Output:
    """List every call, newest first, with what it was served."""
    return listed(log.listing(core, assistant, limit=limit), _call_line, "No calls yet.")


def _call_line(call: log.Call) -> str:
    ids = [*call.memories, *call.others]
    shown = f" ({', '.join(ids[:_IDS_SHOWN])}{', ...' * (len(ids) > _IDS_SHOWN)})" if ids else ""
    return f"{call.time[:19]}Z  {call.assistant}  {call.summary}{shown}"
