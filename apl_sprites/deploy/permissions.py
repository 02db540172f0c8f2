"""The IAM actions that a deployment needs, and the policy that grants those that a user lacks.

CloudFormation acts with the user's own permissions. The actions are those of each resource type's published handlers
that our template's properties call for, to create, update and delete it.
"""

from collections.abc import Iterable
from typing import Any

from apl_sprites.bundle.shapes import Json

type Grants = dict[str, str]
"""Actions, with spaces between them, by resource. The ASK CLI's stacks, and so all that they make, are named ask-…."""

STACK_GRANTS: Grants = {
    "*": """
        cloudformation:DescribeStacks cloudformation:ListStacks logs:DescribeLogGroups
        s3:GetAccountPublicAccessBlock""",
    "arn:aws:cloudformation:{region}:{account}:stack/ask-*": """
        cloudformation:CreateStack cloudformation:UpdateStack cloudformation:DeleteStack
        cloudformation:DescribeStackEvents""",
    "arn:aws:lambda:{region}:{account}:function:ask-*": """
        lambda:CreateFunction lambda:GetFunction lambda:TagResource lambda:UpdateFunctionCode
        lambda:UpdateFunctionConfiguration lambda:DeleteFunction lambda:AddPermission lambda:RemovePermission""",
    "arn:aws:iam::{account}:role/ask-*": """
        iam:CreateRole iam:GetRole iam:TagRole iam:PassRole iam:PutRolePolicy iam:GetRolePolicy iam:ListRolePolicies
        iam:ListAttachedRolePolicies iam:DeleteRolePolicy iam:DeleteRole""",
    "arn:aws:logs:{region}:{account}:log-group:ask-*": """
        logs:CreateLogGroup logs:PutRetentionPolicy logs:TagResource logs:DeleteLogGroup""",
    "arn:aws:s3:::ask-*": """
        s3:CreateBucket s3:ListBucket s3:GetBucketVersioning s3:PutBucketVersioning s3:PutBucketTagging s3:TagResource
        s3:PutBucketCORS s3:PutBucketPublicAccessBlock s3:GetBucketPolicy s3:PutBucketPolicy s3:DeleteBucketPolicy
        s3:DeleteBucket""",
    "arn:aws:s3:::ask-*/*": "s3:PutObject s3:GetObject s3:GetObjectVersion",
}
TABLE_GRANTS: Grants = {
    "arn:aws:dynamodb:{region}:{account}:table/ask-*": """
        dynamodb:CreateTable dynamodb:DescribeTable dynamodb:TagResource dynamodb:ListTagsOfResource
        dynamodb:DescribeContinuousBackups dynamodb:DescribeContributorInsights dynamodb:DescribeTimeToLive
        dynamodb:DescribeKinesisStreamingDestination dynamodb:GetResourcePolicy dynamodb:DeleteTable"""
}
GRANTS_BY_PARAMETER: dict[str, Grants] = {
    "Saves": TABLE_GRANTS,
    "Shared": TABLE_GRANTS,
    "CloudFront": {
        "*": """
            cloudfront:CreateDistribution cloudfront:GetDistribution cloudfront:GetDistributionConfig
            cloudfront:UpdateDistribution cloudfront:DeleteDistribution cloudfront:TagResource
            cloudfront:ListTagsForResource cloudfront:CreateOriginAccessControl cloudfront:GetOriginAccessControl
            cloudfront:DeleteOriginAccessControl cloudfront:CreateResponseHeadersPolicy
            cloudfront:GetResponseHeadersPolicy cloudfront:DeleteResponseHeadersPolicy"""
    },
}
"""What each of the template's parameters adds when it is true."""


def needed(grants: Iterable[Grants], region: str, account: str) -> dict[str, str]:
    """The resource of each action."""
    return {
        action: resource.format(region=region, account=account)
        for each in grants
        for resource, actions in each.items()
        for action in actions.split()
    }


def lacking(iam: Any, principal: str, region: str, wanted: dict[str, str]) -> dict[str, str]:
    """The part of `wanted` that IAM's policy simulator denies to a user or a role."""
    context = {"ContextKeyName": "aws:RequestedRegion", "ContextKeyType": "string", "ContextKeyValues": [region]}

    def denied(actions: list[str], resource: str) -> list[str]:
        pages = iam.get_paginator("simulate_principal_policy").paginate(
            PolicySourceArn=principal, ActionNames=actions, ResourceArns=[resource], ContextEntries=[context]
        )
        return list(pages.search("EvaluationResults[?EvalDecision != 'allowed'].EvalActionName"))

    # One call settles most. What is denied on every resource may yet be allowed on ours.
    return {
        action: wanted[action]
        for action in denied(list(wanted), "*")
        if wanted[action] == "*" or denied([action], wanted[action].replace("*", "example"))
    }


def policy(wanted: dict[str, str]) -> Json:
    statements = [
        {"Effect": "Allow", "Action": [action for action in wanted if wanted[action] == resource], "Resource": resource}
        for resource in dict.fromkeys(wanted.values())
    ]
    return {"Version": "2012-10-17", "Statement": statements}
