AWSTemplateFormatVersion: "2010-09-09"
Description: An Alexa game made with apl-sprites.

Parameters:
  # `ask deploy` passes the first six.
  SkillId:
    Type: String
  LambdaRuntime:
    Type: String
  LambdaHandler:
    Type: String
  CodeBucket:
    Type: String
  CodeKey:
    Type: String
  CodeVersion:
    Type: String
  Saves:
    Type: String
    AllowedValues: ["true", "false"]
    Default: "false"
    Description: Whether the game has saved fields, and so needs a table.
  Shared:
    Type: String
    AllowedValues: ["true", "false"]
    Default: "false"
    Description: Whether server.py uses the store that all players share, and so needs a table.
  # A new project passes "false". The default keeps CloudFront in a stack that is updated without the parameter.
  CloudFront:
    Type: String
    AllowedValues: ["true", "false"]
    Default: "true"
    Description: Whether the art is served by CloudFront from a private bucket, or else straight from a public one.

Conditions:
  HasSaves: !Equals [!Ref Saves, "true"]
  HasShared: !Equals [!Ref Shared, "true"]
  HasCloudFront: !Equals [!Ref CloudFront, "true"]

Resources:
  Function:
    Type: AWS::Lambda::Function
    Properties:
      Code:
        S3Bucket: !Ref CodeBucket
        S3Key: !Ref CodeKey
        S3ObjectVersion: !Ref CodeVersion
      Handler: !Ref LambdaHandler
      Runtime: !Ref LambdaRuntime
      Role: !GetAtt Role.Arn
      MemorySize: 512
      Timeout: 8
      LoggingConfig:
        LogGroup: !Ref Logs
      Environment:
        Variables:
          SKILL_ID: !Ref SkillId
          ASSETS_URL: !If
            - HasCloudFront
            - !Sub https://${Distribution.DomainName}
            - !Sub https://${Bucket.RegionalDomainName}
          SAVES_TABLE: !If [HasSaves, !Ref Table, ""]
          SHARED_TABLE: !If [HasShared, !Ref SharedTable, ""]

  Trigger:
    Type: AWS::Lambda::Permission
    Properties:
      Action: lambda:InvokeFunction
      FunctionName: !GetAtt Function.Arn
      Principal: alexa-appkit.amazon.com
      EventSourceToken: !Ref SkillId

  Logs:
    Type: AWS::Logs::LogGroup
    Properties:
      RetentionInDays: 30

  Role:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal:
              Service: lambda.amazonaws.com
            Action: sts:AssumeRole
      Policies:
        - PolicyName: game
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [logs:CreateLogStream, logs:PutLogEvents]
                Resource: !Sub arn:${AWS::Partition}:logs:${AWS::Region}:${AWS::AccountId}:log-group:${Logs}:*
              - !If
                - HasSaves
                - Effect: Allow
                  Action: [dynamodb:GetItem, dynamodb:UpdateItem]
                  Resource: !GetAtt Table.Arn
                - !Ref AWS::NoValue
              - !If
                - HasShared
                - Effect: Allow
                  Action: [dynamodb:GetItem, dynamodb:UpdateItem, dynamodb:Query]
                  Resource:
                    - !GetAtt SharedTable.Arn
                    - !Sub ${SharedTable.Arn}/index/by-number
                - !Ref AWS::NoValue

  # Players' saves outlive the stack.
  Table:
    Type: AWS::DynamoDB::Table
    Condition: HasSaves
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions:
        - AttributeName: id
          AttributeType: S
      KeySchema:
        - AttributeName: id
          KeyType: HASH

  # The index is local, so a player's new score is in the very next top ten.
  SharedTable:
    Type: AWS::DynamoDB::Table
    Condition: HasShared
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions:
        - {AttributeName: tableName, AttributeType: S}
        - {AttributeName: rowKey, AttributeType: S}
        - {AttributeName: amount, AttributeType: "N"}
      KeySchema:
        - {AttributeName: tableName, KeyType: HASH}
        - {AttributeName: rowKey, KeyType: RANGE}
      LocalSecondaryIndexes:
        - IndexName: by-number
          KeySchema:
            - {AttributeName: tableName, KeyType: HASH}
            - {AttributeName: amount, KeyType: RANGE}
          Projection:
            ProjectionType: KEYS_ONLY

  Bucket:
    Type: AWS::S3::Bucket
    Properties:
      PublicAccessBlockConfiguration:
        BlockPublicAcls: true
        BlockPublicPolicy: !If [HasCloudFront, true, false]
        IgnorePublicAcls: true
        RestrictPublicBuckets: !If [HasCloudFront, true, false]
      CorsConfiguration:
        CorsRules:
          - AllowedOrigins: ["*"]
            AllowedMethods: [GET, HEAD]
            AllowedHeaders: ["*"]

  BucketPolicy:
    Type: AWS::S3::BucketPolicy
    Properties:
      Bucket: !Ref Bucket
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - !If
            - HasCloudFront
            - Effect: Allow
              Principal:
                Service: cloudfront.amazonaws.com
              Action: s3:GetObject
              Resource: !Sub ${Bucket.Arn}/*
              Condition:
                StringEquals:
                  AWS:SourceArn: !Sub arn:${AWS::Partition}:cloudfront::${AWS::AccountId}:distribution/${Distribution}
            - Effect: Allow
              Principal: "*"
              Action: s3:GetObject
              Resource: !Sub ${Bucket.Arn}/*
              Condition:
                Bool:
                  aws:SecureTransport: "true"

  # CloudFront's names are global to the account, and a stack's name can be too long for them. Its id will do.
  BucketAccess:
    Type: AWS::CloudFront::OriginAccessControl
    Condition: HasCloudFront
    Properties:
      OriginAccessControlConfig:
        Name: !Select [2, !Split ["/", !Ref AWS::StackId]]
        OriginAccessControlOriginType: s3
        SigningBehavior: always
        SigningProtocol: sigv4

  Cors:
    Type: AWS::CloudFront::ResponseHeadersPolicy
    Condition: HasCloudFront
    Properties:
      ResponseHeadersPolicyConfig:
        Name: !Select [2, !Split ["/", !Ref AWS::StackId]]
        CorsConfig:
          AccessControlAllowCredentials: false
          AccessControlAllowHeaders:
            Items: ["*"]
          AccessControlAllowMethods:
            Items: [GET, HEAD]
          AccessControlAllowOrigins:
            Items: ["*"]
          OriginOverride: true

  Distribution:
    Type: AWS::CloudFront::Distribution
    Condition: HasCloudFront
    Properties:
      DistributionConfig:
        Enabled: true
        HttpVersion: http2
        Origins:
          - Id: bucket
            DomainName: !GetAtt Bucket.RegionalDomainName
            OriginAccessControlId: !Ref BucketAccess
            S3OriginConfig:
              OriginAccessIdentity: ""
        DefaultCacheBehavior:
          TargetOriginId: bucket
          ViewerProtocolPolicy: https-only
          Compress: true
          CachePolicyId: 658327ea-f89d-4fab-a63d-7e88639e58f6 # AWS's own CachingOptimized
          ResponseHeadersPolicyId: !Ref Cors

Outputs:
  SkillEndpoint:
    Value: !GetAtt Function.Arn
  AssetsBucket:
    Value: !Ref Bucket
  AssetsUrl:
    Value: !If
      - HasCloudFront
      - !Sub https://${Distribution.DomainName}
      - !Sub https://${Bucket.RegionalDomainName}
