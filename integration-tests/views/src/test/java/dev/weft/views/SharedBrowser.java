package dev.weft.views;

import dev.weft.testing.Programs;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Hands all tests the same browser, which closes after the last. After each test it checks the
 * console and the network.
 */
final class SharedBrowser implements BeforeAllCallback, ParameterResolver, AfterEachCallback {
  /** A test can be skipped here, but not while its parameters are resolved. */
  @Override
  public void beforeAll(ExtensionContext context) {
    Programs.require("chromium");
    Programs.require("chromedriver");
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == Browser.class;
  }

  @Override
  public Browser resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return context
        .getRoot()
        .getStore(ExtensionContext.Namespace.GLOBAL)
        .getOrComputeIfAbsent(Browser.class, type -> start(), Browser.class);
  }

  @Override
  public void afterEach(ExtensionContext context) {
    Browser browser = resolveParameter(null, context);
    browser.resize(Browser.DESKTOP);
    browser.assertQuietAndOffline();
  }

  private static Browser start() {
    try {
      return new Browser();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
