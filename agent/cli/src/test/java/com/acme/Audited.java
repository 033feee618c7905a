package com.acme;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** On one method of {@link Store}. */
@Retention(RetentionPolicy.RUNTIME)
public @interface Audited {}
