class JdbcCrawls:
    """Crawls a new database of a PostgreSQL or MySQL rig, through a connection named `source`."""

    def __init__(self, limno, glue, rig):
        self.limno, self.glue, self.rig = limno, glue, rig
        self.name = rig.new_database()
        scheme, _, rest = rig.url(self.name).partition("://")
        self.user, _, place = rest.partition("@")
        self.url = f"jdbc:{scheme}://{place}"
        glue.create_connection(ConnectionInput=self.connection(self.url))

    def connection(self, url, **properties):
        properties = {"JDBC_CONNECTION_URL": url, "USERNAME": self.user, **properties}
        return {"Name": "source", "ConnectionType": "JDBC", "ConnectionProperties": properties}

    def connect(self, url=None, **properties):
        self.glue.update_connection(Name="source", ConnectionInput=self.connection(url or self.url, **properties))

    def sql(self, script):
        return self.rig.sql(script, self.name)

    def crawl(self, path="%", *arguments, **options):
        """What was done to each table, by its name without the database's."""
        report = self.limno.crawl("--jdbc", f"source={self.name}/{path}", *arguments, **options)
        return {table["name"].removeprefix(f"{self.name}_"): table["action"] for table in report["tables"]}

    def failure(self, path="%", **options):
        arguments = ["crawl", "--database", "db", "--jdbc", f"source={self.name}/{path}"]
        return self.limno.run(*arguments, status=1, **options).stderr

    def table(self, name):
        return self.glue.get_table(DatabaseName="db", Name=f"{self.name}_{name}")["Table"]

    def columns(self, name):
        return self.table(name)["StorageDescriptor"]["Columns"]

    def types(self, name):
        return [column["Type"] for column in self.columns(name)]
