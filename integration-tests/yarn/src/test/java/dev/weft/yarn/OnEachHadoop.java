package dev.weft.yarn;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs a test class once for each of {@link Hadoop#selectedForLongTests}. The class takes the
 * version in a {@code @Parameter} field, and starts its cluster in
 * {@code @BeforeParameterizedClassInvocation}.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@ParameterizedClass(name = "Hadoop {0}")
@MethodSource("dev.weft.yarn.Hadoop#selectedForLongTests")
@interface OnEachHadoop {}
