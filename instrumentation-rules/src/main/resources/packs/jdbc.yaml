# The duration of each JDBC statement, commit and wait for a connection, with no SQL and no values.
rules:
  - trace:
      - java.sql.{Statement,PreparedStatement}+#execute*
      - java.sql.Connection+#{commit,rollback}
    name: db.client.operation
    kind: client
    # A pool's wrapper, a proxy and the driver all implement the same interface.
    outermost: true
    span: "jdbc {method}"
    attributes:
      db.operation.name: method
      db.response.status_code: error.getSQLState() | null
    # It joins the trace of a request, and starts none.
    sample: 0
    slow: 1s
    stuck: 1m

  - trace: javax.sql.DataSource+#getConnection
    name: db.client.connection.wait
    outermost: true
    span: "jdbc {method}"
    sample: 0
    slow: 1s
    stuck: 1m
