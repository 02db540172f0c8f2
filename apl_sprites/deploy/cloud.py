"""Runs the ASK CLI, and uploads the hosted files with the AWS credentials that it uses."""

import os
import shutil
import subprocess
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import boto3
from botocore.exceptions import BotoCoreError, ClientError

from apl_sprites.alexa.turn import find
from apl_sprites.bundle import Asset
from apl_sprites.bundle.shapes import Json
from apl_sprites.deploy import preflight, stacks
from apl_sprites.deploy.json_files import json_bytes, read_json
from apl_sprites.deploy.settings import (
    DEPLOYER,
    RESOURCES,
    STACK,
    STATES,
    deployments,
    output_of,
    read_settings,
    read_states,
    region_of,
)
from apl_sprites.errors import GameError, Where, did_you_mean

# The ASK CLI's own names for settings that come from the environment.
ENVIRONMENT_PROFILE = "__ENVIRONMENT_ASK_PROFILE__"
ENVIRONMENT_CREDENTIALS = "__AWS_CREDENTIALS_IN_ENVIRONMENT_VARIABLE__"
AWS_KEYS = ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY")
CACHE_FOR_EVER = "public, max-age=31536000, immutable"


class Bucket(NamedTuple):
    name: str
    region: str


class Account:
    """An ASK CLI profile and its AWS credentials. Making one raises if `ask`, the profile or they are missing."""

    def __init__(self, profile: str | None, write: Callable[[Path, bytes], None]) -> None:
        self._write = write
        ask = shutil.which("ask")
        if ask is None:
            remedy = "Install Node.js, then run: npm install -g ask-cli && ask configure"
            raise GameError(None, "The ASK CLI is missing: there is no `ask` on the PATH.", remedy)
        self._ask = os.path.abspath(ask)
        self.profile = profile or _default_profile()
        aws_profile = _aws_profile(self.profile)
        remedy = f"Run: ask configure --profile {self.profile}"
        if aws_profile is None and not all(map(os.environ.get, AWS_KEYS)):
            raise GameError(None, "AWS credentials are missing from the environment.", f"Set {' and '.join(AWS_KEYS)}.")
        try:
            self._aws = boto3.Session(profile_name=aws_profile)
            credentials = self._aws.get_credentials()
        except BotoCoreError as error:
            raise GameError(None, f"AWS credentials are missing: {error}", remedy) from None
        if credentials is None:
            raise GameError(None, f'The AWS profile "{aws_profile}" has no credentials.', remedy)

    def deploy(self, folder: Path, hosted: Sequence[Asset], tell: Callable[[str], None], check: bool = True) -> None:
        """Deploys a packaged project. `check` asks AWS first whether it would allow that."""
        folder = folder.absolute()
        settings = read_settings(folder, self.profile)
        preflight.check_runtime(folder, settings)
        if not find(str, settings, "awsRegion"):
            raise GameError(Where(str(folder / RESOURCES)), 'has no "awsRegion"', 'Name one, such as "us-east-1".')
        with _asking_aws():
            cloudformation = self._aws.client("cloudformation", region_name=settings["awsRegion"])
            stack = self._recorded_stack(folder, settings["awsRegion"])
            if check:
                preflight.check_account(self._aws, folder, settings, stack)
            if stack is None:
                self._recover(cloudformation, folder, tell)
        # Files go up first wherever they can, so that new code never names one that is not there.
        ready = [bucket for bucket in self._buckets(folder) if self._exists(bucket)]
        for bucket in ready:
            self._upload(bucket, hosted, tell)
        tell("Running `ask deploy`. The first time takes some minutes.")
        status = subprocess.run([self._ask, "deploy", "--profile", self.profile], cwd=folder, check=False).returncode
        if status:
            if stack is None:
                with suppress(BotoCoreError, ClientError):  # The next deployment tries again.
                    stacks.delete_failed(cloudformation, self._stacks_of_skill(cloudformation, folder), tell)
            remedy = "The messages above say why. Mend that, and deploy again."
            raise GameError(None, f"`ask deploy` failed with status {status}.", remedy)
        buckets = self._buckets(folder)
        if not buckets:
            cause = "`ask deploy` left no stack with an AssetsBucket output, so the art cannot be uploaded"
            raise GameError(Where(str(folder / STACK)), cause, "Check its messages, and keep that output.")
        for bucket in buckets:
            if bucket not in ready:
                self._upload(bucket, hosted, tell)

    def _recorded_stack(self, folder: Path, region: str) -> Json | None:
        """The stack that the ASK CLI will update, or None if it will make one."""
        made = find(dict, deployments(read_states(folder), self.profile), "default")
        home = region_of(made)
        stack = stacks.by_id(self._aws.client("cloudformation", region_name=home), made["stackId"]) if home else None
        if stack and home != region:
            cause = f"names the region {region}, but the skill's stack is in {home}"
            remedy = f'Set "awsRegion" to "{home}". A second stack would have none of the players\' saves.'
            raise GameError(Where(str(folder / RESOURCES)), cause, remedy)
        return stack

    def _stacks_of_skill(self, cloudformation: Any, folder: Path) -> list[Json]:
        skill_id = find(str, read_states(folder), "profiles", self.profile, "skillId")
        return stacks.of_skill(cloudformation, skill_id) if skill_id else []

    def _recover(self, cloudformation: Any, folder: Path, tell: Callable[[str], None]) -> None:
        """Deletes the stacks of earlier tries that failed, and records one that went on after an interruption."""
        found = self._stacks_of_skill(cloudformation, folder)
        stacks.delete_failed(cloudformation, found, tell)
        stack = next((each for each in found if each["StackStatus"] not in stacks.FAILED), None)
        if stack is None:
            return
        if stack["StackStatus"].endswith("_IN_PROGRESS"):
            cause = f"AWS is still at work on {stack['StackName']}, the stack of an earlier deployment."
            raise GameError(None, cause, "Deploy again in a few minutes.")
        states = entry = read_states(folder)
        for key in ("profiles", self.profile, "skillInfrastructure", DEPLOYER, "deployState", "default"):
            entry = entry.setdefault(key, {})
        entry.update(stackId=stack["StackId"], outputs=stack.get("Outputs", []))
        self._write(folder / STATES, json_bytes(states))
        tell(f"Going on with {stack['StackName']}, the stack of an earlier deployment.")

    def _buckets(self, folder: Path) -> list[Bucket]:
        """The buckets of art, one for each region that the skill is deployed to."""
        made = deployments(read_states(folder), self.profile).values()
        return sorted({Bucket(name, region_of(each)) for each in made if (name := output_of(each, "AssetsBucket"))})

    def _exists(self, bucket: Bucket) -> bool:
        """False if its stack has been deleted. Any other trouble shows when the upload is tried again."""
        try:
            self._aws.client("s3", region_name=bucket.region).head_bucket(Bucket=bucket.name)
        except BotoCoreError, ClientError:
            return False
        return True

    def _upload(self, bucket: Bucket, hosted: Sequence[Asset], tell: Callable[[str], None]) -> None:
        """Uploads the files whose names, which hold a hash, are not there yet. Old ones stay, for games in play."""
        s3 = self._aws.client("s3", region_name=bucket.region)
        try:
            pages = s3.get_paginator("list_objects_v2").paginate(Bucket=bucket.name)
            present = {item["Key"] for page in pages for item in page.get("Contents", ())}
            missing = [asset for asset in hosted if asset.name not in present]
            tell(f"Uploading {len(missing)} of {len(hosted)} files to {bucket.name}.")
            for count, asset in enumerate(missing, 1):
                tell(f"  {count}/{len(missing)} {asset.name}")
                headers = {"ContentType": asset.media_type, "CacheControl": CACHE_FOR_EVER}
                s3.put_object(Bucket=bucket.name, Key=asset.name, Body=asset.content, **headers)
        except (BotoCoreError, ClientError) as error:
            remedy = "The AWS user needs s3:ListBucket and s3:PutObject there. Deploy again to finish."
            raise GameError(None, f"The upload to {bucket.name} failed: {error}", remedy) from None


@contextmanager
def _asking_aws() -> Iterator[None]:
    try:
        yield
    except (BotoCoreError, ClientError) as error:
        remedy = "Check the network, and the keys and permissions of the AWS profile. Nothing was made."
        raise GameError(None, f"AWS could not be asked about the account: {error}", remedy) from None


def _default_profile() -> str:
    """The profile that the ASK CLI uses when none is named."""
    given = os.environ.get
    if all(map(given, (*AWS_KEYS, "ASK_VENDOR_ID"))) and (given("ASK_REFRESH_TOKEN") or given("ASK_ACCESS_TOKEN")):
        return ENVIRONMENT_PROFILE
    return given("ASK_DEFAULT_PROFILE") or "default"


def _aws_profile(profile: str) -> str | None:
    """The AWS profile that an ASK profile is linked to, or None for credentials in the environment."""
    if profile == ENVIRONMENT_PROFILE:
        return None
    remedy = f"Run: ask configure --profile {profile}"
    profiles = find(dict, read_json(Path.home() / ".ask" / "cli_config", remedy), "profiles")
    if profile not in profiles:
        raise GameError(
            None, f'The ASK CLI has no profile "{profile}".', f"{did_you_mean(profile, profiles)} {remedy}".strip()
        )
    linked = find(str, profiles, profile, "aws_profile")
    if not linked:
        raise GameError(None, f'The ASK profile "{profile}" is not linked to an AWS account.', remedy)
    return None if linked == ENVIRONMENT_CREDENTIALS else linked
