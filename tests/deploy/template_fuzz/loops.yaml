Transform: AWS::LanguageExtensions
Parameters:
  Tables: {Type: CommaDelimitedList, Default: "page_views, orders"}
Mappings:
  Lake:
    Zones: {All: [raw, clean]}
Conditions:
  Fn::ForEach::Crawled:
    - Zone
    - [raw, clean]
    - Crawls${Zone}: !Equals [!Ref Zone, raw]
Resources:
  Fn::ForEach::Zones:
    - Zone
    - !FindInMap [Lake, Zones, All]
    - Db${Zone}:
        Type: AWS::Glue::Database
        Properties: {DatabaseInput: {Name: !Sub "${Zone}_lake"}}
      Crawl${Zone}:
        Type: AWS::Glue::Crawler
        Condition: !Sub Crawls${Zone}
        DependsOn: !Sub Db${Zone}
        Properties:
          Role: glue
          DatabaseName: !Sub "${Zone}_lake"
          Targets: {S3Targets: [{Path: !Sub "s3://lake/${Zone}/"}]}
      Fn::ForEach::Tables:
        - Table
        - !Ref Tables
        - ${Zone}&{Table}:
            Type: AWS::Glue::Table
            Properties:
              DatabaseName: {Ref: !Sub "Db${Zone}"}
              TableInput:
                Name: !Ref Table
                StorageDescriptor: {Location: !Sub "s3://lake/${Zone}/${Table}/"}
                Parameters:
                  storage.location.template: !Sub "s3://lake/${Zone}/${!year}/${!month}"
                  Fn::ForEach::Keys:
                    - Key
                    - [year, month]
                    - projection.${Key}.type: integer
  Topic:
    Type: AWS::SNS::Topic
    Properties:
      Fn::ForEach::NeverRun: [X, !Ref Unknown, {}]
Outputs:
  Fn::ForEach::Exports:
    - Zone
    - [raw, clean]
    - Db${Zone}:
        Value: {Ref: !Sub "Db${Zone}"}
        Export: {Name: !Sub "${Zone}-db"}
