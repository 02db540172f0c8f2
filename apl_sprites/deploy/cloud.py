"""Runs the ASK CLI, and uploads the hosted files with the AWS credentials that it uses."""

import os
import shutil
import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import boto3
from botocore.exceptions import BotoCoreError, ClientError

from apl_sprites.alexa.turn import find
from apl_sprites.bundle import Asset
from apl_sprites.deploy.manifest import DEPLOYER, STACK
from apl_sprites.deploy.project import read_json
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
    """Making one checks that all is there to deploy with."""

    def __init__(self, profile: str | None) -> None:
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

    def deploy(self, folder: Path, hosted: Sequence[Asset], tell: Callable[[str], None]) -> None:
        # Files go up first wherever they can, so that new code never names one that is not there.
        ready = [bucket for bucket in self._buckets(folder) if self._exists(bucket)]
        for bucket in ready:
            self._upload(bucket, hosted, tell)
        tell("Running `ask deploy`. The first time takes some minutes.")
        status = subprocess.run([self._ask, "deploy", "--profile", self.profile], cwd=folder, check=False).returncode
        if status:
            remedy = "Its messages above say why. Mend that, and deploy again."
            raise GameError(None, f"`ask deploy` failed with status {status}.", remedy)
        buckets = self._buckets(folder)
        if not buckets:
            cause = "`ask deploy` left no stack with an AssetsBucket output, so the art cannot be uploaded"
            raise GameError(Where(str(folder.absolute() / STACK)), cause, "Check its messages, and keep that output.")
        for bucket in buckets:
            if bucket not in ready:
                self._upload(bucket, hosted, tell)

    def _buckets(self, folder: Path) -> list[Bucket]:
        """One for each region that the skill is deployed to."""
        state = read_json(folder.absolute() / ".ask" / "ask-states.json", "Restore it: it holds the skill's id.")
        stacks = find(dict, state, "profiles", self.profile, "skillInfrastructure", DEPLOYER, "deployState")
        return sorted(
            {
                Bucket(output["OutputValue"], stack["stackId"].split(":")[3])
                for stack in stacks.values()
                for output in find(list, stack, "outputs")
                if find(str, output, "OutputKey") == "AssetsBucket"
            }
        )

    def _exists(self, bucket: Bucket) -> bool:
        """The stack may have been deleted since. Any other trouble shows when the upload is tried again."""
        try:
            self._aws.client("s3", region_name=bucket.region).head_bucket(Bucket=bucket.name)
        except BotoCoreError, ClientError:
            return False
        return True

    def _upload(self, bucket: Bucket, hosted: Sequence[Asset], tell: Callable[[str], None]) -> None:
        """A name holds its content's hash, so a file that is there is right. Old ones stay, for games in play."""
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


def _default_profile() -> str:
    """As the ASK CLI chooses it."""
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
