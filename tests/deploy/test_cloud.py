import json
import re
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import boto3
import pytest
from cfnlint.decode import cfn_yaml
from cfnlint.schema import PROVIDER_SCHEMA_MANAGER
from moto.cloudformation.models import cloudformation_backends
from moto.core import DEFAULT_ACCOUNT_ID as ACCOUNT
from moto.core.base_backend import BackendDict

from apl_sprites.bundle import EVENT
from apl_sprites.bundle.messages import Call, Report, pack
from apl_sprites.cli.common import write_whole
from apl_sprites.deploy import permissions
from apl_sprites.deploy.cloud import Account
from apl_sprites.deploy.data_files import RECORD
from apl_sprites.deploy.project import package
from apl_sprites.deploy.settings import RESOURCES, read_settings
from apl_sprites.errors import GameError
from tests.alexa.aws import local_aws
from tests.alexa.handmade import INT, SKILL_ID, Device, bundle, call
from tests.deploy import moto_gaps
from tests.deploy.runtime import running

TEMPLATE = Path(__file__).parents[2] / "lambda_deploy/skill-stack.yaml"
SAVER = bundle(saved={"best": INT})
pytestmark = [
    pytest.mark.skipif(sys.platform == "win32", reason="the stand-in for `ask` is a shell script"),
    pytest.mark.filterwarnings("ignore:Tried to parse"),
]


@pytest.fixture(scope="module")
def aws(tmp_path_factory):
    with local_aws(tmp_path_factory.mktemp("aws")) as settings:
        yield settings


@pytest.fixture(scope="module")
def packaged(tmp_path_factory):
    """A project to start from, whose bytecode need not be compiled again."""
    folder = tmp_path_factory.mktemp("project")
    package(bundle(), folder, write_whole)
    return folder


@pytest.fixture
def home(aws, packaged, tmp_path, monkeypatch):
    """A machine after `ask configure`, for a new account whose user has the policies that it suggests."""
    BackendDict.reset()
    shutil.copytree(packaged, tmp_path / "project")
    moto_gaps.fill(monkeypatch, aws["AWS_ENDPOINT_URL"])
    client("iam").create_user(UserName="games")
    for name, text in moto_gaps.suggested_policies().items():
        client("iam").put_user_policy(UserName="games", PolicyName=name, PolicyDocument=text)
    key = client("iam").create_access_key(UserName="games")["AccessKey"]["AccessKeyId"]
    write_whole(tmp_path / ".ask/cli_config", json.dumps({"profiles": {"default": {"aws_profile": "games"}}}).encode())
    Path(aws["AWS_SHARED_CREDENTIALS_FILE"]).write_text(f"[games]\naws_access_key_id={key}\naws_secret_access_key=b\n")
    install_ask(tmp_path, f'exec "{sys.executable}" "{Path(__file__).with_name("ask.py")}" "$@"')
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    return tmp_path


def install_ask(home, script):
    write_whole(home / "bin/ask", f"#!/bin/sh\n{script}\n".encode())
    (home / "bin/ask").chmod(0o755)


def deploy(game, folder, told=None):
    told = [] if told is None else told
    Account(None, write_whole).deploy(folder, package(game, folder, write_whole).hosted, told.append)
    return told


def grant_what_is_asked(game, folder):
    """Pastes the policy that a refused deployment prints, and returns its statements."""
    with pytest.raises(GameError, match="Nothing was made") as refusal:
        deploy(game, folder)
    text = str(refusal.value).split("\n\n")[1]
    client("iam").put_user_policy(UserName="games", PolicyName="pasted", PolicyDocument=text)
    return json.loads(text)["Statement"]


def services(statements):
    return {action.partition(":")[0] for each in statements for action in each["Action"]}


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def live_stacks():
    return list(cloudformation_backends[ACCOUNT]["us-east-1"].stacks.values())


@cache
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
    command = [sys.executable, "-c", "from cfnlint.runner import main; main()", TEMPLATE]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (0, "")


def test_a_deployed_game_has_its_art_and_keeps_saves(home, aws):
    game = bundle(saved={"best": INT}, tables={"big": list(range(30_000))})
    [statement] = grant_what_is_asked(game, home / "project")
    assert (services([statement]), statement["Resource"]) == (
        {"dynamodb"},
        f"arn:aws:dynamodb:us-east-1:{ACCOUNT}:table/ask-*",
    )
    assert (client("s3").list_buckets()["Buckets"], live_stacks()) == ([], [])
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
    assert device.restored("best") == {"best": 12}
    urls = {
        render["datasources"]["assets"]["a"]: "image/png",
        render["document"]["import"][0]["source"]: "application/json",
    }
    for url, kind in urls.items():
        key = url.removeprefix(f"https://{bucket}.s3.us-east-1.amazonaws.com/")
        assert client("s3").head_object(Bucket=bucket, Key=key)["ContentType"] == kind

    told = deploy(bundle(saved={"best": INT}, tables={"big": list(range(30_001))}), home / "project")
    assert "Uploading 1 of 2" in told[0]
    assert "ask deploy" in told[-1]
    assert client("s3").list_objects_v2(Bucket=bucket)["KeyCount"] == 3


def test_a_server_that_imports_the_store_gets_a_table_that_it_may_query(home, aws):
    (home / "server.py").write_text(
        "from apl_sprites.alexa import store\n"
        "def win(n):\n"
        "    store.add('wins', 'Ann', n)\n"
        "    return store.top('wins')[0][1]\n"
    )
    game = bundle(folder=home, calls=[call("win", INT)])
    assert services(grant_what_is_asked(game, home / "project")) == {"dynamodb"}
    deploy(game, home / "project")
    function, policy, _ = stack_of(home / "project")
    assert "dynamodb:Query" in policy
    assert "/index/by-number" in policy
    assert "Scan" not in policy
    with running(home / "project/lambda", home, aws | function["Environment"]["Variables"]) as invoke:
        device = Device(handler=invoke)
        device.launch()
        device.event([EVENT, pack(Report(0, [pack(Call(1, 0, [3])), pack(Call(2, 0, [4]))], 0))])
    [item] = client("dynamodb").scan(TableName=function["Environment"]["Variables"]["SHARED_TABLE"])["Items"]
    assert (item["rowKey"], float(item["amount"]["N"])) == ({"S": "Ann"}, 7)


def test_a_game_that_saves_nothing_gets_no_table(home):
    deploy(bundle(), home / "project")
    function, policy, _ = stack_of(home / "project")
    assert client("dynamodb").list_tables()["TableNames"] == []
    assert "dynamodb" not in policy
    assert not function["Environment"]["Variables"].get("SAVES_TABLE")


@pytest.mark.parametrize(("script", "message"), [("exit 3", "failed with status 3"), ("true", "left no stack")])
def test_a_failed_ask_deploy_is_told(home, script, message):
    install_ask(home, script)
    with pytest.raises(GameError, match=message):
        deploy(bundle(), home / "project")


def test_by_default_anyone_can_read_the_art_and_do_no_more(home):
    deploy(bundle(), home / "project")
    [stack], (_, _, bucket) = live_stacks(), stack_of(home / "project")
    assert not stack.resource_map.get("Distribution")
    assert moto_gaps.properties(stack, "BucketPolicy")["PolicyDocument"]["Statement"] == [
        {
            "Effect": "Allow",
            "Principal": "*",
            "Action": "s3:GetObject",
            "Resource": f"arn:aws:s3:::{bucket}/*",
            "Condition": {"Bool": {"aws:SecureTransport": "true"}},
        }
    ]
    settings = moto_gaps.properties(stack, "Bucket")
    blocks = {name for name, on in settings["PublicAccessBlockConfiguration"].items() if on}
    assert blocks == {"BlockPublicAcls", "IgnorePublicAcls"}
    [cors] = settings["CorsConfiguration"]["CorsRules"]
    assert (cors["AllowedOrigins"], cors["AllowedMethods"]) == (["*"], ["GET", "HEAD"])


def test_an_account_that_blocks_public_buckets_is_offered_cloudfront(home):
    folder = home / "project"
    block = {"RestrictPublicBuckets": True}
    client("s3control").put_public_access_block(AccountId=ACCOUNT, PublicAccessBlockConfiguration=block)
    with pytest.raises(GameError, match=r'(?s)blocks public buckets.*"CloudFront".*off "RestrictPublicBuckets" in'):
        deploy(bundle(), folder)
    edit(folder / RESOURCES, '"CloudFront": "false"', '"CloudFront": "true"')
    assert services(grant_what_is_asked(bundle(), folder)) == {"cloudfront"}
    deploy(bundle(), folder)
    [stack], (function, _, _) = live_stacks(), stack_of(folder)
    assert function["Environment"]["Variables"]["ASSETS_URL"] == "https://art.test"
    assert all(moto_gaps.properties(stack, "Bucket")["PublicAccessBlockConfiguration"].values())
    [statement] = moto_gaps.properties(stack, "BucketPolicy")["PolicyDocument"]["Statement"]
    assert statement["Principal"] == {"Service": "cloudfront.amazonaws.com"}


def test_a_stack_that_exists_keeps_cloudfront_and_its_region(home):
    folder = home / "project"
    for name in (RESOURCES, RECORD):  # As a project was before the parameter existed.
        (folder / name).write_text(re.sub(r',\s*"CloudFront": "false"', "", (folder / name).read_text()))
    Account(None, write_whole).deploy(folder, [], print, check=False)
    for _ in range(2):
        deploy(bundle(locales=["de-DE"]), folder)
        settings = read_settings(folder, "default")
        assert (settings["awsRegion"], settings["cfn"]["parameters"]) == ("us-east-1", {"Saves": "false"})
        assert stack_of(folder)[0]["Environment"]["Variables"]["ASSETS_URL"] == "https://art.test"
        (folder / RESOURCES).unlink()


def test_a_stack_is_made_in_its_locales_region_and_never_left_behind_there(home):
    folder = home / "project"
    deploy(bundle(locales=["de-DE"]), folder)
    assert len(cloudformation_backends[ACCOUNT]["eu-west-1"].stacks) == 1
    deploy(bundle(), folder)
    assert read_settings(folder, "default")["cfn"]["parameters"]["CloudFront"] == "false"
    edit(folder / RESOURCES, "eu-west-1", "us-west-2")
    with pytest.raises(GameError, match="names the region us-west-2, but the skill's stack is in eu-west-1"):
        deploy(bundle(), folder)


def test_a_game_that_starts_to_save_is_checked_again(home):
    deploy(bundle(), home / "project")
    assert services(grant_what_is_asked(SAVER, home / "project")) == {"dynamodb"}


def test_a_user_who_may_not_ask_is_given_the_whole_policy(home):
    for name in moto_gaps.suggested_policies():
        client("iam").delete_user_policy(UserName="games", PolicyName=name)
    assert services(grant_what_is_asked(SAVER, home / "project")) == {
        *("cloudformation", "dynamodb", "iam", "lambda", "logs", "s3")
    }
    deploy(SAVER, home / "project")
    assert len(live_stacks()) == 1


def test_a_role_is_checked_by_its_own_arn(home, aws):
    role = client("iam").create_role(RoleName="admin", Path="/sso/", AssumeRolePolicyDocument="{}")["Role"]["Arn"]
    keys = client("sts").assume_role(RoleArn=role, RoleSessionName="visit")["Credentials"]
    Path(aws["AWS_SHARED_CREDENTIALS_FILE"]).write_text(
        f"[games]\naws_access_key_id={keys['AccessKeyId']}\naws_secret_access_key=b\n"
    )
    with pytest.raises(GameError, match=f"^{role} "):
        deploy(bundle(), home / "project")


def test_the_actions_are_those_of_the_resources_published_handlers():
    """Each is one that a handler may call, and no resource of the template is left out."""
    checked = set(permissions.needed([permissions.STACK_GRANTS, *permissions.GRANTS_BY_PARAMETER.values()], "", ""))
    published = {"s3:GetBucketVersioning", "s3:PutObject", "s3:GetAccountPublicAccessBlock"}  # `ask` and we call these.
    for resource in cfn_yaml.load(TEMPLATE)["Resources"].values():
        handlers = PROVIDER_SCHEMA_MANAGER.get_resource_schema("us-east-1", resource["Type"]).schema["handlers"]
        published.update(action for handler in handlers.values() for action in handler["permissions"])
        assert checked & set(handlers["create"]["permissions"]), resource["Type"]
        assert checked & set(handlers["delete"]["permissions"]), resource["Type"]
    assert {action.partition(":")[0] for action in checked - published} == {"cloudformation"}


def test_a_failed_stack_is_deleted_with_its_first_error_told(home, monkeypatch):
    other = {"Parameters": {"SkillId": {"Type": "String"}}, "Resources": {}}
    monkeypatch.setenv("ASK_ENDS_WITH", "1")
    moto_gaps.fail_new_stacks(monkeypatch, [("Bucket", "Too many buckets"), ("Role", "Resource creation cancelled")])
    client("cloudformation").create_stack(
        StackName="ask-other-default-skillStack-1",
        TemplateBody=json.dumps(other),
        Parameters=[{"ParameterKey": "SkillId", "ParameterValue": "another skill"}],
    )
    told = []
    with pytest.raises(GameError, match="failed with status 1"):
        deploy(bundle(), home / "project", told)
    assert told[-2] == "Bucket could not be made: Too many buckets"
    assert [stack.name for stack in live_stacks()] == ["ask-other-default-skillStack-1"]


@pytest.mark.parametrize(("status", "kept"), [("CREATE_COMPLETE", True), ("ROLLBACK_COMPLETE", False)])
def test_an_interrupted_deployment_leaves_no_second_stack(home, monkeypatch, status, kept):
    monkeypatch.setenv("ASK_ENDS_WITH", "130")
    with pytest.raises(GameError, match="status 130"):
        deploy(bundle(), home / "project")
    monkeypatch.delenv("ASK_ENDS_WITH")
    [first] = live_stacks()
    first.status = "CREATE_IN_PROGRESS"
    with pytest.raises(GameError, match="still at work"):
        deploy(bundle(), home / "project")
    first.status = status
    deploy(bundle(), home / "project")
    [last] = live_stacks()
    assert (last is first) == kept
    assert client("s3").list_objects_v2(Bucket=stack_of(home / "project")[2])["KeyCount"]


@pytest.mark.parametrize("runtime", ["python3.14", "python3.51", "nodejs26.x"])
def test_a_runtime_that_cannot_run_the_skill_is_refused(home, runtime):
    edit(home / "project" / RESOURCES, "python3.15", runtime)
    with pytest.raises(GameError, match=f'(?s)ask-resources.json: "{runtime}" is not a Lambda runtime.*"python3.15"'):
        Account(None, write_whole).deploy(home / "project", [], print)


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
        Account(None, write_whole)
