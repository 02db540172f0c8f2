"""A stand-in for `ask deploy`: what its CloudFormation deployer does, against the endpoint in the environment.

As the real one does, it records the skill's id at once, and a stack only when it is complete. ASK_ENDS_WITH is a status
to exit with before that.
"""

import json
import os
import shutil
import sys
from pathlib import Path
from uuid import uuid4

import boto3

DEPLOYER = "@ask-cli/cfn-deployer"
SKILL_ID = "amzn1.ask.skill.test"


def deploy(profile):
    resources = json.loads(Path("ask-resources.json").read_bytes())["profiles"][profile]
    settings = resources["skillInfrastructure"]["userConfig"]
    states = Path(".ask/ask-states.json")
    state = json.loads(states.read_bytes())["profiles"][profile] if states.exists() else {"skillId": SKILL_ID}
    states.parent.mkdir(exist_ok=True)
    states.write_text(json.dumps({"profiles": {profile: state}}))
    if "skillInfrastructure" in state:
        return
    aws = boto3.Session(region_name=settings["awsRegion"])
    s3, stacks, name = aws.client("s3"), aws.client("cloudformation"), f"ask-{uuid4().hex[:8]}"
    where = {"CreateBucketConfiguration": {"LocationConstraint": aws.region_name}}
    s3.create_bucket(Bucket=name, **({} if aws.region_name == "us-east-1" else where))
    s3.put_bucket_versioning(Bucket=name, VersioningConfiguration={"Status": "Enabled"})
    code = Path(shutil.make_archive(".ask/build", "zip", resources["code"]["default"]["src"])).read_bytes()
    parameters = {
        "SkillId": SKILL_ID,
        "LambdaRuntime": settings["runtime"],
        "LambdaHandler": settings["handler"],
        "CodeBucket": name,
        "CodeKey": "build.zip",
        "CodeVersion": s3.put_object(Bucket=name, Key="build.zip", Body=code)["VersionId"],
        **settings["cfn"]["parameters"],
    }
    name += "-default-skillStack-1"
    stacks.create_stack(
        StackName=name,
        TemplateBody=Path(settings["templatePath"]).read_text(),
        Parameters=[{"ParameterKey": key, "ParameterValue": value} for key, value in parameters.items()],
        Capabilities=["CAPABILITY_IAM"],
    )
    if "ASK_ENDS_WITH" in os.environ:
        sys.exit(int(os.environ["ASK_ENDS_WITH"]))
    [stack] = stacks.describe_stacks(StackName=name)["Stacks"]
    state = {"deployState": {"default": {"stackId": stack["StackId"], "outputs": stack["Outputs"]}}}
    states.write_text(
        json.dumps({"profiles": {profile: {"skillId": SKILL_ID, "skillInfrastructure": {DEPLOYER: state}}}})
    )


if __name__ == "__main__":
    assert sys.argv[1:3] == ["deploy", "--profile"]
    deploy(sys.argv[3])
