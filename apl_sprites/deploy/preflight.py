"""Checks that a deployment can succeed, before it makes anything."""

import json
from pathlib import Path
from typing import Any

from botocore.exceptions import ClientError

from apl_sprites.alexa.turn import find
from apl_sprites.bundle.shapes import Json
from apl_sprites.deploy import permissions
from apl_sprites.deploy.settings import RESOURCES, runtimes
from apl_sprites.deploy.stacks import error_code, parameters_of
from apl_sprites.errors import GameError, Where, listed

BLOCKS = ("BlockPublicPolicy", "RestrictPublicBuckets")
"""The settings of Block Public Access that a bucket's public policy cannot get past."""
SKIP = "If you know that the permissions are there, deploy with --skip-checks."


def check_runtime(folder: Path, settings: Json) -> None:
    runtime, usable = settings.get("runtime"), runtimes()
    if runtime not in usable:
        cause = f'"{runtime}" is not a Lambda runtime that can run the skill'
        raise GameError(Where(str(folder / RESOURCES)), cause, f'Set "runtime" to {listed(usable, "or")}.')


def check_account(aws: Any, folder: Path, settings: Json, stack: Json | None) -> None:
    """Checks what this deployment adds: all for a new stack, or else a table or another way to host the art."""
    region = settings["awsRegion"]
    after = _switched_on(find(dict, settings, "cfn", "parameters"))
    before = _switched_on(parameters_of(stack)) if stack else set()
    grants = [] if stack else [permissions.STACK_GRANTS]
    grants += [permissions.GRANTS_BY_PARAMETER[name] for name in sorted(after - before)]
    turns_public = "CloudFront" not in after and (not stack or "CloudFront" in before)
    if not (grants or turns_public):
        return
    caller = aws.client("sts", region_name=region).get_caller_identity()
    if grants and not caller["Arn"].endswith(":root"):
        wanted = permissions.needed(grants, region, caller["Account"])
        _check_permissions(aws.client("iam", region_name=region), caller["Arn"], region, wanted)
    if turns_public:
        _check_public_access(aws.client("s3control", region_name=region), caller["Account"], folder)


def _switched_on(parameters: Json) -> set[str]:
    """The template's parameters that are true, as given or by default."""
    return {
        name
        for name, value in ({"CloudFront": "true"} | parameters).items()
        if name in permissions.GRANTS_BY_PARAMETER and str(value).lower() == "true"
    }


def _check_permissions(iam: Any, caller: str, region: str, wanted: dict[str, str]) -> None:
    try:
        if ":assumed-role/" in caller:  # The simulator takes the role's own ARN, whose path a session's lacks.
            caller = iam.get_role(RoleName=caller.split("/")[1])["Role"]["Arn"]
        missing = permissions.lacking(iam, caller, region, wanted)
        cause = f"{caller} lacks permissions that this game's stack needs."
    except ClientError as error:
        if error_code(error) != "AccessDenied":
            raise
        missing = wanted | {"iam:SimulatePrincipalPolicy": "*", "iam:GetRole": "*"}
        cause = f"{caller} may not ask IAM what it is allowed, so these are all the permissions that it needs."
    if missing:
        remedy = "In the IAM console, open it, choose Add permissions, Create inline policy and JSON, and paste:"
        text = json.dumps(permissions.policy(missing), indent=2)
        raise GameError(None, f"{cause} Nothing was made.", f"{remedy}\n\n{text}\n\nThen deploy again. {SKIP}")


def _check_public_access(s3control: Any, account: str, folder: Path) -> None:
    try:
        settings = s3control.get_public_access_block(AccountId=account)["PublicAccessBlockConfiguration"]
    except ClientError as error:
        if error_code(error) == "NoSuchPublicAccessBlockConfiguration":
            return
        raise
    if blocks := list(filter(settings.get, BLOCKS)):
        cause = f"AWS account {account} blocks public buckets, so devices could not fetch the art. Nothing was made."
        remedy = (
            f'To serve it from a private bucket, set "CloudFront" to "true" in {Where(str(folder / RESOURCES))}.\n'
            f"Or turn off {listed(blocks)} in the account's Block Public Access settings, in the S3 console."
        )
        raise GameError(None, cause, remedy)
