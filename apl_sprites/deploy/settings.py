"""The ASK CLI's settings for a project, and its record of what it has deployed."""

import statistics
import sys
from collections.abc import Iterable
from pathlib import Path

import botocore.session

from apl_sprites.alexa.turn import find
from apl_sprites.bundle.shapes import Json
from apl_sprites.deploy.json_files import read_json

DEPLOYER = "@ask-cli/cfn-deployer"
RESOURCES = "ask-resources.json"
STATES = ".ask/ask-states.json"
STACK = "infrastructure/cfn-deployer/skill-stack.yaml"
MIN_PYTHON_MINOR = 15
REGION_BY_COUNTRY = {
    **dict.fromkeys(("BR", "CA", "MX", "US"), "us-east-1"),
    **dict.fromkeys(("DE", "ES", "FR", "GB", "IN", "IT"), "eu-west-1"),
    **dict.fromkeys(("AU", "JP"), "us-west-2"),
}
"""The AWS region of the Alexa service that answers each country."""


def runtimes() -> list[str]:
    """Lambda's runtimes that can run the handlers, as botocore lists them, oldest first."""
    listed = botocore.session.get_session().get_service_model("lambda").shape_for("Runtime").enum
    minors = [int(name.removeprefix("python3.")) for name in listed if name.startswith("python3.")]
    return [f"python3.{minor}" for minor in sorted(minors) if minor >= MIN_PYTHON_MINOR]


def read_settings(folder: Path, profile: str) -> Json:
    """A profile's settings for the stack, with the user's edits."""
    document = read_json(folder / RESOURCES, "Mend it, or delete it to have it written afresh.")
    return find(dict, document, "profiles", profile, "skillInfrastructure", "userConfig")


def read_states(folder: Path) -> Json:
    return read_json(folder / STATES, "Restore it: it holds the skill's id.")


def deployments(states: Json, profile: str) -> Json:
    """By Alexa region, what the ASK CLI has made: `s3` for the code's bucket, then `stackId` and `outputs`."""
    return find(dict, states, "profiles", profile, "skillInfrastructure", DEPLOYER, "deployState")


def output_of(deployment: object, key: str) -> str:
    outputs = find(list, deployment, "outputs")
    return next((find(str, each, "OutputValue") for each in outputs if find(str, each, "OutputKey") == key), "")


def region_of(deployment: object) -> str:
    """The region in its stack's ARN, or "" if it has no stack."""
    return "".join(find(str, deployment, "stackId").split(":")[3:4])


def resources(folder: Path, profiles: Iterable[str], locales: list[str], saves: bool, shared: bool) -> Json:
    """The content of ask-resources.json."""
    own = f"python3.{sys.version_info.minor}"  # Only this one can use the .pyc files that are made here.
    runtime = own if own in runtimes() else f"python3.{MIN_PYTHON_MINOR}"

    def of_profile(profile: str) -> Json:
        region, hosting = _placement(folder, profile, locales)
        # A template that the user has edited may lack a parameter, so one that can be left out is.
        tables = {"Saves": "true" if saves else "false"} | ({"Shared": "true"} if shared else {})
        settings = {
            "runtime": runtime,
            "handler": "lambda_function.lambda_handler",
            "templatePath": f"./{STACK}",
            "awsRegion": region,
            "cfn": {"parameters": tables | hosting},
        }
        return {
            "skillMetadata": {"src": "./skill-package"},
            "code": {"default": {"src": "./lambda"}},
            "skillInfrastructure": {"type": DEPLOYER, "userConfig": settings},
        }

    return {"askcliResourcesVersion": "2020-03-31", "profiles": {profile: of_profile(profile) for profile in profiles}}


def _placement(folder: Path, profile: str, locales: list[str]) -> tuple[str, Json]:
    """The region, and the stack's parameter for hosting art. What is deployed stays where it is, with its saves."""
    made, settings = find(dict, deployments(read_states(folder), profile), "default"), read_settings(folder, profile)
    region = statistics.mode(REGION_BY_COUNTRY[locale[-2:]] for locale in locales)
    if made:  # Even a failed deployment leaves a bucket of code, which only its own region can use.
        region = find(str, settings, "awsRegion") or region_of(made) or region
    if region_of(made):
        parameters = find(dict, settings, "cfn", "parameters")
        if "CloudFront" in parameters:
            return region, {"CloudFront": parameters["CloudFront"]}
        if not output_of(made, "AssetsUrl").startswith(f"https://{output_of(made, 'AssetsBucket')}."):
            return region, {}  # The template's default. A template that the user has edited may lack the parameter.
    return region, {"CloudFront": "false"}
