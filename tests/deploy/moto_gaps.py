"""What a deployment uses of AWS that moto lacks."""

import json
from types import SimpleNamespace
from urllib.parse import urlsplit

import botocore.handlers
from moto.cloudformation.models import Stack
from moto.cloudformation.parsing import clean_json
from moto.core import DEFAULT_ACCOUNT_ID
from moto.core.common_models import CloudFormationModel
from moto.iam.access_control import IAMPolicy, PermissionResult
from moto.iam.aws_managed_policies import aws_managed_policies_data
from moto.iam.models import iam_backends

SUGGESTED = (
    *("IAMFullAccess", "AWSCloudFormationFullAccess", "AmazonS3FullAccess"),
    *("AWSLambda_FullAccess", "CloudWatchLogsFullAccess"),
)


class Distribution(CloudFormationModel):
    """CloudFront in a stack. moto finds this class by itself, so the template deploys unchanged."""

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


def suggested_policies():
    """The AWS managed policies that `ask configure` suggests, less their statements that have conditions."""
    managed = json.loads(aws_managed_policies_data)
    documents = {name: managed[name]["Document"] for name in SUGGESTED}
    return {
        name: json.dumps(document | {"Statement": [each for each in document["Statement"] if "Condition" not in each]})
        for name, document in documents.items()
    }


def properties(stack, name):
    """A resource's properties with every condition and reference resolved, though moto may not act on them."""
    return clean_json(stack.template_dict["Resources"][name]["Properties"], stack.resource_map)


def fill(monkeypatch, endpoint):
    def stay_on_loopback(request, **_):
        """S3 Control puts the account's id in front of the endpoint's host."""
        request.url = endpoint + urlsplit(request.url).path

    handlers = [("before-send.s3-control", stay_on_loopback), ("before-call.iam.SimulatePrincipalPolicy", _simulate)]
    monkeypatch.setattr(botocore.handlers, "BUILTIN_HANDLERS", [*botocore.handlers.BUILTIN_HANDLERS, *handlers])


def fail_new_stacks(monkeypatch, errors):
    """Each new stack ends rolled back, after these errors."""
    create = Stack.create_resources

    def fail(stack):
        create(stack)
        for resource, reason in errors:
            stack._add_stack_event("CREATE_FAILED", reason)
            stack.events[-1].logical_resource_id = resource
        stack.status = "ROLLBACK_COMPLETE"

    monkeypatch.setattr(Stack, "create_resources", fail)


def _simulate(params, **_):
    """SimulatePrincipalPolicy for a caller who asks about itself, by moto's evaluator of policies."""
    body, iam = params["body"], iam_backends[DEFAULT_ACCOUNT_ID]["aws"]
    [principal] = [each for each in [*iam.users.values(), *iam.roles.values()] if each.arn == body["PolicySourceArn"]]

    def allows(action, resource):
        results = [IAMPolicy(text).is_action_permitted(action, resource) for text in principal.policies.values()]
        return PermissionResult.PERMITTED in results

    if not allows("iam:SimulatePrincipalPolicy", "*"):
        return SimpleNamespace(status_code=403), {"Error": {"Code": "AccessDenied"}}
    decisions = {
        action: "allowed" if allows(action, body["ResourceArns.member.1"]) else "implicitDeny"
        for key, action in body.items()
        if key.startswith("ActionNames.")
    }
    results = [{"EvalActionName": action, "EvalDecision": decision} for action, decision in decisions.items()]
    return SimpleNamespace(status_code=200), {"EvaluationResults": results, "IsTruncated": False}
