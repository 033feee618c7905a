# A server span and a duration for each servlet request, javax or jakarta, joined to its caller's trace.
rules:
  - trace:
      - "{javax,jakarta}.servlet.Filter+#doFilter(ServletRequest, ServletResponse, FilterChain)"
      - "{javax,jakarta}.servlet.Servlet+#service(ServletRequest, ServletResponse)"
    name: http.server.request
    kind: server
    carrier: arg0
    # The first filter or servlet counts the request. An error page or a dispatch is the same request.
    outermost: true
    unless:
      arg0.getDispatcherType() | null: [ERROR, ASYNC, FORWARD, INCLUDE]
    span: &method arg0.getMethod()
    known:
      if:
        arg0.getMethod(): [GET, HEAD, POST, PUT, PATCH, DELETE, OPTIONS, TRACE, CONNECT]
    failed:
      arg1.getStatus() | null: "5??"
    attributes:
      http.request.method: *method
      # Spring MVC's pattern, as Tomcat holds it; else that of the servlet.
      http.route: >-
        arg0.request.attributes['org.springframework.web.servlet.HandlerMapping.bestMatchingPattern']
        | arg0.getHttpServletMapping().getPattern() | null
      http.response.status_code: arg1.getStatus() | null
      url.scheme: arg0.getScheme()
    # The container sets the status only after the exception has left the application.
    if_thrown:
      http.response.status_code: "500"
    details:
      # Unlike the request's URI, these parts have no ;jsessionid.
      url.path: "{arg0.getContextPath()}{arg0.getServletPath()}{arg0.getPathInfo() | ''}"
    at_entry: [url.path]
    deferred_by:
      method:
        - org.apache.catalina.core.AsyncContextImpl#setStarted
        - org.eclipse.jetty.server.HttpChannelState#startAsync
      item: this
    until:
      - method: &completed
          - org.apache.catalina.core.AsyncContextImpl#fireOnComplete
          - org.eclipse.jetty.server.HttpChannelState#completed
        item: this
        if:
          &status this.request.response.getStatus() | this._channel._response.getStatus(): "5??"
        error: *status
        attributes: &answered
          http.response.status_code: *status
          http.route: >-
            this.request.attributes['org.springframework.web.servlet.HandlerMapping.bestMatchingPattern']
            | null
      - method: *completed
        item: this
        attributes: *answered
    traces_per_second: 50
    slow: 1s
