import json
import subprocess
import sys
from pathlib import Path

import boto3
import pytest
from moto.core.common_models import CloudFormationModel

from apl_sprites.cli.common import write_whole
from apl_sprites.deploy.cloud import Account
from apl_sprites.deploy.project import package
from apl_sprites.errors import GameError
from tests.alexa.aws import local_aws
from tests.alexa.handmade import INT, SKILL_ID, Device, bundle
from tests.deploy.runtime import running

ROOT = Path(__file__).parents[2]
pytestmark = [
    pytest.mark.skipif(sys.platform == "win32", reason="the stand-in for `ask` is a shell script"),
    pytest.mark.filterwarnings("ignore:Tried to parse"),
]


class Distribution(CloudFormationModel):
    """moto has no CloudFront in CloudFormation. It finds this class by itself, so the template deploys unchanged."""

    physical_resource_id = "DISTRIBUTION"

    @staticmethod
    def cloudformation_type():
        return "AWS::CloudFront::Distribution"

    @staticmethod
    def cloudformation_name_type():
        return ""

    @classmethod
    def has_cfn_attr(cls, attr):
        return attr == "DomainName"

    @classmethod
    def create_from_cloudformation_json(cls, *_, **__):
        return cls()

    def get_cfn_attribute(self, name):
        return "art.test"

    def update_from_cloudformation_json(self, *_): ...

    def delete_from_cloudformation_json(self, *_): ...


@pytest.fixture(scope="module")
def aws(tmp_path_factory):
    with local_aws(tmp_path_factory.mktemp("aws")) as settings:
        yield settings


@pytest.fixture
def home(aws, tmp_path, monkeypatch):
    """A machine on which `ask configure` has been run."""
    write_whole(tmp_path / ".ask/cli_config", json.dumps({"profiles": {"default": {"aws_profile": "games"}}}).encode())
    Path(aws["AWS_SHARED_CREDENTIALS_FILE"]).write_text("[games]\naws_access_key_id=a\naws_secret_access_key=b\n")
    install_ask(tmp_path, f'exec "{sys.executable}" "{Path(__file__).with_name("ask.py")}" "$@"')
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    return tmp_path


def install_ask(home, script):
    write_whole(home / "bin/ask", f"#!/bin/sh\n{script}\n".encode())
    (home / "bin/ask").chmod(0o755)


def deploy(game, folder):
    told = []
    Account(None).deploy(folder, package(game, folder, write_whole).hosted, told.append)
    return told


def client(service):
    return boto3.Session().client(service)


def stack_of(folder):
    """The function's settings, what its role may do, and the bucket's name."""
    state = json.loads((folder / ".ask/ask-states.json").read_bytes())["profiles"]["default"]["skillInfrastructure"]
    outputs = state["@ask-cli/cfn-deployer"]["deployState"]["default"]["outputs"]
    outputs = {output["OutputKey"]: output["OutputValue"] for output in outputs}
    function = client("lambda").get_function_configuration(FunctionName=outputs["SkillEndpoint"])
    policy = client("iam").get_role_policy(RoleName=function["Role"].rpartition("/")[2], PolicyName="game")
    return function, str(policy["PolicyDocument"]), outputs["AssetsBucket"]


def test_the_stack_passes_cfn_lint():
    command = [sys.executable, "-c", "from cfnlint.runner import main; main()", ROOT / "lambda_deploy/skill-stack.yaml"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (0, "")


def test_a_deployed_game_has_its_art_and_keeps_saves(home, aws):
    game = bundle(saved={"best": INT}, tables={"big": list(range(30_000))})
    told = deploy(game, home / "project")
    function, policy, bucket = stack_of(home / "project")
    assert "Uploading 2 of 2" in told[1]
    assert "dynamodb:UpdateItem" in policy
    [trigger] = json.loads(client("lambda").get_policy(FunctionName=function["FunctionName"])["Policy"])["Statement"]
    assert "alexa-appkit.amazon.com" in str(trigger["Principal"])

    environment = function["Environment"]["Variables"]
    assert environment["SKILL_ID"] == SKILL_ID
    with running(home / "project/lambda", home, aws | environment) as invoke:
        device = Device(handler=invoke)
        [render] = device.launch()["directives"]
        device.report(1, [12])
        device.launch()
    assert device.launched["saved"] == {"best": 12}
    urls = {
        render["datasources"]["assets"]["a"]: "image/png",
        render["document"]["import"][0]["source"]: "application/json",
    }
    for url, kind in urls.items():
        assert client("s3").head_object(Bucket=bucket, Key=url.removeprefix("https://art.test/"))["ContentType"] == kind

    told = deploy(bundle(saved={"best": INT}, tables={"big": list(range(30_001))}), home / "project")
    assert "Uploading 1 of 2" in told[0]
    assert "ask deploy" in told[-1]
    assert client("s3").list_objects_v2(Bucket=bucket)["KeyCount"] == 3


def test_a_game_that_saves_nothing_gets_no_table(home):
    tables = client("dynamodb").list_tables()["TableNames"]
    deploy(bundle(), home / "project")
    function, policy, _ = stack_of(home / "project")
    assert client("dynamodb").list_tables()["TableNames"] == tables
    assert "dynamodb" not in policy
    assert not function["Environment"]["Variables"].get("SAVES_TABLE")


@pytest.mark.parametrize(("script", "message"), [("exit 3", "failed with status 3"), ("true", "left no stack")])
def test_a_failed_ask_deploy_is_told(home, script, message):
    install_ask(home, script)
    with pytest.raises(GameError, match=message):
        Account(None).deploy(home, [], print)


@pytest.mark.parametrize(
    ("path", "content", "message"),
    [
        ("bin/ask", None, "npm install -g ask-cli"),
        (".ask/cli_config", None, r'no profile "default".\nRun: ask configure'),
        (".ask/cli_config", '{"profiles": {"default": {}}}', "not linked to an AWS account"),
        (".ask/cli_config", '{"profiles": {"default": {"aws_profile": "gone"}}}', "AWS credentials are missing.*gone"),
    ],
)
def test_what_is_missing_is_named(home, path, content, message):
    (home / path).unlink()
    if content:
        (home / path).write_text(content)
    with pytest.raises(GameError, match=message):
        Account(None)
