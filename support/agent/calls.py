"""From a tool call to its result. Whatever goes wrong becomes an error that the model can read."""

from typing import Any

import structlog
from pydantic import ValidationError
from tenacity import Retrying, retry_if_exception_type, stop_after_attempt, wait_exponential

from support.agent.events import ToolReturned
from support.agent.history import Call
from support.agent.workflow import Arguments, Context, Lookup, Tool, ToolError, ToolUnavailable, Workflow

LARGEST_RESULT = 20_000

RETRYING = Retrying(
    retry=retry_if_exception_type(ToolUnavailable),
    stop=stop_after_attempt(3),
    wait=wait_exponential(min=1, max=10),
    reraise=True,
)

log = structlog.get_logger(__name__)


def understand(workflow: Workflow, context: Context, call: Call) -> tuple[Tool, Arguments]:
    tool = workflow.tool(call.request.name)
    if tool is None:
        raise ToolError(f"There is no such tool. Use one of: {', '.join(t.name for t in workflow.tools)}.")
    beside = (each for each in context.history.calls if each.ref.answer == call.ref.answer)
    if next(each for each in beside if each.signature == call.signature).ref != call.ref:
        raise ToolError("You made this same call twice at once. Only the first was run.")
    try:
        return tool, tool.arguments.model_validate_json(call.request.arguments.strip() or "{}")
    except ValidationError as error:
        problems = [f"{'.'.join(map(str, e['loc']))[:50] or 'arguments'}: {e['msg']}" for e in error.errors()]
        raise ToolError(f"Nothing was run. Send a valid JSON object. {'; '.join(problems[:6])}.") from None


def look_up(tool: Lookup[Any], context: Context, call: Call, arguments: Arguments) -> ToolReturned:
    retrying = RETRYING.copy()
    try:
        result = tool.result.model_validate(retrying(tool.run, context, arguments))
        if len(result.model_dump_json()) > LARGEST_RESULT:
            raise ToolError("The result is too large. Ask for less.")
        returned = ToolReturned(
            call=call.ref, result=result.model_dump(mode="json"), sources=result.sources()
        )
    except ToolError as error:
        returned = failure(call, str(error))
    except ToolUnavailable:
        returned = failure(call, "The tool is unavailable just now. Do not call it again: take another way.")
    except Exception:
        log.exception("tool failed", tool=tool.name)
        returned = failure(call, "The tool gave no valid result. Do not call it again: take another way.")
    return returned.model_copy(update={"tries": retrying.statistics["attempt_number"]})


def failure(call: Call, message: str) -> ToolReturned:
    return ToolReturned(call=call.ref, result={"error": message}, is_error=True)
