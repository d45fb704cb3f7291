terraform {
  required_providers {
    aws = { source = "registry.terraform.io/hashicorp/aws" }
  }
}

variable "endpoint" {}
variable "bucket" {}
variable "word" {}

provider "aws" {
  region                  = "us-east-1"
  skip_metadata_api_check = true
  endpoints {
    glue = var.endpoint
    sts  = var.endpoint
    iam  = var.endpoint
  }
}

resource "aws_glue_catalog_database" "shop" {
  name        = "shop"
  description = var.word
  tags        = { team = var.word }
}

resource "aws_glue_catalog_database" "link" {
  name = "shop_link"
  target_database {
    catalog_id    = aws_glue_catalog_database.shop.catalog_id
    database_name = aws_glue_catalog_database.shop.name
  }
  lifecycle { ignore_changes = [description] }
}

resource "aws_glue_catalog_table" "sales" {
  name          = "sales"
  database_name = aws_glue_catalog_database.shop.name
  table_type    = "EXTERNAL_TABLE"
  parameters    = { note = var.word }
  partition_keys {
    name = "city"
    type = "string"
  }
  partition_keys {
    name = "day"
    type = "date"
  }
  storage_descriptor {
    location = "s3://${var.bucket}/sales/"
    columns {
      name    = "id"
      type    = "bigint"
      comment = var.word
    }
    ser_de_info {
      serialization_library = "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe"
      parameters            = { "field.delim" = "," }
    }
  }
}

resource "aws_glue_catalog_table" "link" {
  name          = "sales_link"
  database_name = aws_glue_catalog_database.shop.name
  target_table {
    catalog_id    = aws_glue_catalog_table.sales.catalog_id
    database_name = aws_glue_catalog_table.sales.database_name
    name          = aws_glue_catalog_table.sales.name
  }
  lifecycle { ignore_changes = [partition_keys] }
}

resource "aws_glue_catalog_table" "events" {
  name          = "events"
  database_name = aws_glue_catalog_database.shop.name
  table_type    = "EXTERNAL_TABLE"
  open_table_format_input {
    iceberg_input {
      metadata_operation = "CREATE"
    }
  }
  storage_descriptor {
    location = "s3://${var.bucket}/events/"
    columns {
      name = "id"
      type = "bigint"
    }
  }
}

resource "aws_glue_partition" "one" {
  database_name    = aws_glue_catalog_table.sales.database_name
  table_name       = aws_glue_catalog_table.sales.name
  partition_values = ["Alba", "2024-05-01"]
  parameters       = { note = var.word }
  storage_descriptor {
    location = "s3://${var.bucket}/sales/Alba/2024-05-01/"
  }
}

resource "aws_glue_partition_index" "by_day" {
  database_name = aws_glue_catalog_table.sales.database_name
  table_name    = aws_glue_catalog_table.sales.name
  partition_index {
    index_name = "by_day"
    keys       = ["day"]
  }
}

resource "aws_glue_user_defined_function" "mask" {
  name          = "mask"
  catalog_id    = aws_glue_catalog_database.shop.catalog_id
  database_name = aws_glue_catalog_database.shop.name
  class_name    = "com.example.Mask"
  owner_name    = var.word
  owner_type    = "USER"
}

resource "aws_glue_classifier" "csv" {
  name = "csv"
  csv_classifier {
    contains_header = "ABSENT"
    delimiter       = ";"
    header          = ["id", var.word]
  }
}

resource "aws_glue_classifier" "grok" {
  name = "grok"
  grok_classifier {
    classification = var.word
    grok_pattern   = "%%{WORD:level} %%{GREEDYDATA:text}"
  }
}

resource "aws_glue_connection" "orders" {
  name = "orders"
  connection_properties = {
    JDBC_CONNECTION_URL = "jdbc:postgresql://127.0.0.1:1/orders"
    USERNAME            = "reader"
    PASSWORD            = var.word
  }
  tags = { team = var.word }
}

resource "aws_glue_crawler" "sales" {
  name          = "sales"
  description   = var.word
  role          = "arn:aws:iam::123456789012:role/service-role/crawler"
  database_name = aws_glue_catalog_database.shop.name
  classifiers   = [var.word == "first" ? aws_glue_classifier.csv.name : aws_glue_classifier.grok.name]
  schedule      = var.word == "first" ? "cron(0 2 * * ? 2199)" : null
  table_prefix  = var.word == "first" ? "raw_" : null
  configuration = var.word == "first" ? jsonencode({ Version = 1.0, CreatePartitionIndex = false }) : null
  tags          = { team = var.word }
  s3_target {
    path       = "s3://${var.bucket}/sales"
    exclusions = ["**.tmp"]
  }
  jdbc_target {
    connection_name = aws_glue_connection.orders.name
    path            = "orders/%"
  }
}
