package dev.weft.tracing;

import static dev.weft.testing.Jvm.jvm;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.pitfalls.Jars;
import dev.weft.pitfalls.Javac;
import dev.weft.testing.Fork;
import dev.weft.testing.Histogram;
import dev.weft.testing.Span;
import dev.weft.testing.Spans;
import dev.weft.testing.Telemetry;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * The packs {@code servlet} and {@code jdbc}, on real containers, a real pool and a real driver.
 */
class ServletAndJdbcIT {
  private static final String TRACE = "11111111111111111111111111111111";
  private static final String SECRET = "hunter2";

  private static final String HOST =
      """
      import API.servlet.*;
      import API.servlet.http.*;
      import java.io.IOException;
      import java.sql.*;

      public class Host {
        static final com.zaxxer.hikari.HikariDataSource POOL = new com.zaxxer.hikari.HikariDataSource();

        public static class Wrapping implements Filter {
          public void init(FilterConfig config) {}
          public void destroy() {}
          public void doFilter(ServletRequest in, ServletResponse out, FilterChain chain)
              throws IOException, ServletException {
            chain.doFilter(new HttpServletRequestWrapper((HttpServletRequest) in), out);
          }
        }

        public static class Shop extends HttpServlet {
          @Override protected void service(HttpServletRequest in, HttpServletResponse out)
              throws IOException, ServletException {
            switch (in.getDispatcherType() == DispatcherType.REQUEST ? in.getPathInfo() : "") {
              case "/query" -> query(in.getParameter("word"));
              case "/forward" -> in.getRequestDispatcher("/shop/other").forward(in, out);
              case "/missing" -> out.sendError(404);
              case "/busy" -> out.setStatus(503);
              case "/throw" -> throw new IllegalStateException();
              case "/later", "/dispatch" -> later(in.getPathInfo(), in.startAsync(), out);
              default -> {}
            }
          }
        }

        static void later(String path, AsyncContext async, HttpServletResponse out) {
          new Thread(() -> {
            try { Thread.sleep(100); } catch (InterruptedException e) { return; }
            if (path.equals("/later")) { out.setStatus(502); async.complete(); } else async.dispatch();
          }).start();
        }

        static void query(String word) {
          try (Connection connection = POOL.getConnection();
              PreparedStatement prepared = connection.prepareStatement("select ?");
              Statement plain = connection.createStatement()) {
            prepared.setString(1, word);
            prepared.executeQuery();
            plain.execute("select '" + word + "' from nowhere");
          } catch (SQLException expected) {}
        }

        public static void main(String[] arguments) throws Exception {
          POOL.setJdbcUrl("jdbc:h2:mem:shop");
          POOL.setMaximumPoolSize(1);
          POOL.getConnection().close();
          START
          System.out.println("port " + port);
          System.in.read();
          System.exit(0);
        }
      }
      """;

  enum Container {
    TOMCAT(
        "jakarta",
        "tomcat-embed-core jakarta.annotation-api",
        """
        var tomcat = new org.apache.catalina.startup.Tomcat();
        tomcat.setPort(0);
        tomcat.getConnector().setProperty("address", "127.0.0.1");
        var context = tomcat.addContext("", null);
        var errors = new org.apache.tomcat.util.descriptor.web.ErrorPage();
        errors.setLocation("/shop/error");
        context.addErrorPage(errors);
        context.addServletContainerInitializer((none, app) -> {
          var servlet = app.addServlet("shop", new Shop());
          servlet.setAsyncSupported(true);
          servlet.addMapping("/shop/*");
          var filter = app.addFilter("wrapping", new Wrapping());
          filter.setAsyncSupported(true);
          filter.addMappingForUrlPatterns(java.util.EnumSet.allOf(DispatcherType.class), false, "/*");
        }, null);
        tomcat.start();
        int port = tomcat.getConnector().getLocalPort();
        """),
    JETTY(
        "javax",
        "javax.servlet-api jetty-server jetty-servlet jetty-security jetty-http jetty-io jetty-util",
        """
        var jetty = new org.eclipse.jetty.server.Server(new java.net.InetSocketAddress("127.0.0.1", 0));
        var context = new org.eclipse.jetty.servlet.ServletContextHandler();
        var errors = new org.eclipse.jetty.servlet.ErrorPageErrorHandler();
        errors.addErrorPage(400, 599, "/shop/error");
        context.setErrorHandler(errors);
        context.addServlet(Shop.class, "/shop/*").setAsyncSupported(true);
        context.addFilter(Wrapping.class, "/*", java.util.EnumSet.allOf(DispatcherType.class))
            .setAsyncSupported(true);
        jetty.setHandler(context);
        jetty.start();
        int port = jetty.getURI().getPort();
        """);

    final String source;
    final String jars;

    Container(String api, String jars, String start) {
      this.source = HOST.replace("API", api).replace("START", start);
      this.jars = jars + " h2 HikariCP slf4j-api";
    }
  }

  @ParameterizedTest
  @EnumSource
  void eachRequestAndQueryCountsOnceAndNoValueIsRecorded(Container container) throws Exception {
    Path[] jars = Jars.libraries(container.jars.split(" "));
    try (Fork host =
        jvm("Host")
            .withClassPath(Javac.compile("-nowarn", container.source, jars))
            .withClassPath(jars)
            .withRules("include: [servlet, jdbc]")
            .start()) {
      String shop = "http://127.0.0.1:" + host.awaitStdout("port ").substring(5) + "/shop/";
      HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
      send(client, "GET", shop + "query;jsessionid=" + SECRET + "?word=" + SECRET);
      for (String path : List.of("forward", "missing", "busy", "throw", "later", "dispatch")) {
        send(client, "POST", shop + path);
      }
      send(client, "MADEUP", shop + "other");
      host.awaitTelemetry(now -> now.spans().ofKind("server").size() >= 8);
      Telemetry seen = host.finish().succeeded().telemetry();

      assertRequests(seen);
      assertQueries(seen);
      try (Stream<Path> files = Files.list(host.output())) {
        for (Path file : files.toList()) {
          assertThat(Files.readString(file)).doesNotContain(SECRET);
        }
      }
      assertThat(seen.counter("weft.rule.path.failures").count()).isZero();
      assertThat(seen.counter("weft.rule.dropped").count()).isZero();
    }
  }

  private static void assertRequests(Telemetry seen) {
    Spans requests = seen.spans().ofKind("server");
    assertThat(requests)
        .map(ServletAndJdbcIT::describe)
        .containsExactlyInAnyOrder(
            "GET /shop/query 200 null",
            "POST /shop/forward 200 null",
            "POST /shop/missing 404 null",
            "POST /shop/busy 503 503",
            "POST /shop/throw 500 java.lang.IllegalStateException",
            "POST /shop/later 502 502",
            "POST /shop/dispatch 200 null",
            "_OTHER /shop/other 200 null");
    assertThat(requests).allMatch(span -> span.traceId().equals(TRACE));
    assertThat(requests).allMatch(span -> span.proto().getTraceState().equals("a=1,b=2"));
    assertThat(requests.where(span -> span.attribute("url.path").matches(".*(later|dispatch)")))
        .allMatch(span -> span.duration().compareTo(Duration.ofMillis(100)) >= 0);
    Histogram durations = seen.histogram("http.server.request.duration");
    assertThat(durations.count()).isEqualTo(8);
    assertThat(durations.values("http.request.method"))
        .containsExactlyInAnyOrder("GET", "POST", "_OTHER");
  }

  private static void assertQueries(Telemetry seen) {
    Spans children = seen.spans().childrenOf(seen.spans().named("GET").single());
    assertThat(children.names())
        .containsExactlyInAnyOrder("jdbc getConnection", "jdbc executeQuery", "jdbc execute");
    assertThat(children.named("jdbc execute").single().attribute("db.response.status_code"))
        .startsWith("42");
    assertThat(seen.histogram("db.client.operation.duration").count()).isEqualTo(2);
  }

  private static String describe(Span request) {
    return String.join(
        " ",
        request.name(),
        String.valueOf(request.attributes().get("url.path")),
        String.valueOf(request.attributes().get("http.response.status_code")),
        String.valueOf(request.attributes().get("error.type")));
  }

  private static void send(HttpClient client, String method, String url)
      throws IOException, InterruptedException {
    client.send(
        HttpRequest.newBuilder(URI.create(url))
            .method(method, HttpRequest.BodyPublishers.noBody())
            .header("TraceParent", "00-" + TRACE + "-2222222222222222-01")
            .header("TraceState", "a=1")
            .header("TraceState", "b=2")
            .build(),
        HttpResponse.BodyHandlers.discarding());
  }
}
