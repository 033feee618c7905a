package dev.weft.core.support;

/** Attribute names that more than one package uses. */
public final class Names {
  /** The measured method, as in {@code com.acme.Store.put}. */
  public static final String FUNCTION = "code.function.name";

  /** Only a failed call has it. */
  public static final String ERROR_TYPE = "error.type";

  /** OpenTelemetry's value for what is none of the known ones. */
  public static final String OTHER = "_OTHER";

  public static final String RULE = "weft.rule";
  public static final String SLOW = "weft.slow";

  private Names() {}
}
