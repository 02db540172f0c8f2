"""Finds a skill's CloudFormation stacks, and deletes those that failed.

The ASK CLI records a stack only once it is complete. After a failure or an interruption it would make another.
"""

from collections.abc import Callable
from typing import Any

from botocore.exceptions import ClientError

from apl_sprites.bundle.shapes import Json

FAILED = ("CREATE_FAILED", "ROLLBACK_COMPLETE", "ROLLBACK_FAILED")
"""The states of a stack that was never complete, and so holds no saves and can never be updated."""


def error_code(error: ClientError) -> str:
    return str(error.response.get("Error", {}).get("Code"))


def parameters_of(stack: Json) -> dict[str, str]:
    return {each["ParameterKey"]: each["ParameterValue"] for each in stack.get("Parameters", ())}


def by_id(cloudformation: Any, stack_id: str) -> Json | None:
    """None for a stack that has been deleted."""
    try:
        [stack] = cloudformation.describe_stacks(StackName=stack_id)["Stacks"]
    except ClientError as error:
        if error_code(error) == "ValidationError":
            return None
        raise
    return None if stack["StackStatus"] == "DELETE_COMPLETE" else stack


def of_skill(cloudformation: Any, skill_id: str) -> list[Json]:
    """The stacks that the ASK CLI made for a skill's default region, less those that are being deleted."""
    return [
        stack
        for stack in cloudformation.get_paginator("describe_stacks").paginate().search("Stacks[]")
        if parameters_of(stack).get("SkillId") == skill_id
        and "-default-skillStack-" in stack["StackName"]
        and not stack["StackStatus"].startswith("DELETE_")
    ]


def delete_failed(cloudformation: Any, stacks: list[Json], tell: Callable[[str], None]) -> None:
    """Tells each one's first error, which is the cause. The ASK CLI tells only its last."""
    for stack in stacks:
        if stack["StackStatus"] in FAILED:
            pages = cloudformation.get_paginator("describe_stack_events").paginate(StackName=stack["StackId"])
            for event in list(pages.search("StackEvents[?ResourceStatus == 'CREATE_FAILED']"))[-1:]:
                tell(f"{event['LogicalResourceId']} could not be made: {event.get('ResourceStatusReason')}")
            cloudformation.delete_stack(StackName=stack["StackId"])
            tell(f"Deleted the failed stack {stack['StackName']}.")
