AWSTemplateFormatVersion: 2010-09-09
Parameters:
  Stage: {Type: String, Default: dev, AllowedPattern: "[a-z]+", MaxLength: 8}
  Password: {Type: String, NoEcho: true, Default: changeme}
  Skipped: {Type: CommaDelimitedList, Default: "**.tmp, **.bak"}
  OnlyForOthers: {Type: Number}
Mappings:
  Stages:
    dev: {Days: 7}
    prod: {Days: 90}
Conditions:
  IsProd: !Equals [!Ref Stage, prod]
  IsDev: !And [!Not [!Condition IsProd], !Or [!Equals [1, "1"], !Condition IsProd]]
Resources:
  January:
    Type: AWS::Glue::Partition
    Properties:
      DatabaseName: !Ref Shop
      TableName: !Ref Orders
      PartitionInput: {Values: [01, 2020-01-01]}
  Orders:
    Type: AWS::Glue::Table
    DependsOn: Role
    Properties:
      CatalogId: !Ref AWS::AccountId
      DatabaseName: !Sub shop_${Stage}
      TableInput:
        Name: Orders
        Description: !If [IsProd, live, !Ref AWS::NoValue]
        Retention: !FindInMap [Stages, !Ref Stage, Days]
        Parameters:
          skip.header.line.count: 1
          has_header: true
          layout: !Sub ["s3://${Bucket}/${!month}/${Second}", {Second: !Select [1, !Split ["--", "a--b"]]}]
        PartitionKeys: [&text {Name: month, Type: string}, {<<: *text, Name: day}]
        StorageDescriptor:
          Compressed: "False"
          Columns: [{"Name": "id", "Type": "bigint"}]	
	
  Shop:
    Type: AWS::Glue::Database
    Properties:
      DatabaseInput: {Name: !Join [_, [shop, !Ref Stage]]}
  Archive:
    Type: AWS::Glue::Database
    Condition: IsProd
  Pipes:
    Type: AWS::Glue::Classifier
    Properties:
      CsvClassifier: {Delimiter: "|", ContainsHeader: PRESENT}
  Store:
    Type: AWS::Glue::Connection
    Properties:
      ConnectionInput:
        Name: store
        ConnectionType: JDBC
        ConnectionProperties: {JDBC_CONNECTION_URL: "jdbc:postgresql://127.0.0.1:1/a", PASSWORD: !Ref Password}
  Nightly:
    Type: AWS::Glue::Crawler
    Condition: IsDev
    Properties:
      Name: nightly
      Role: !GetAtt Role.Arn
      DatabaseName: !Ref Shop
      Classifiers: [!Ref Pipes]
      TablePrefix: raw_
      Targets: {S3Targets: [{Path: !Sub "s3://${Bucket}/raw/", Exclusions: !Ref Skipped}]}
      Schedule: {ScheduleExpression: "cron(0 2 1 1 ? 2199)"}
      Configuration: {"Fn::ToJsonString": {Version: 1.0, CreatePartitionIndex: false}}
      Tags: {team: data, cost: 12}
  Bucket:
    Type: AWS::S3::Bucket
    Properties: {BucketName: !Sub "${AWS::StackName}-${AWS::Region}"}
  Role:
    Type: AWS::IAM::Role
    Properties: {RoleName: crawler, MaxSessionDuration: !Ref OnlyForOthers}
Outputs:
  Database: {Value: !Ref Shop, Export: {Name: !Sub "${AWS::StackName}-database"}}
  Leak: {Value: !Ref Password, Export: {Name: leak}}
