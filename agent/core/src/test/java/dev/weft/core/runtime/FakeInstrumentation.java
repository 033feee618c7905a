package dev.weft.core.runtime;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.IllegalClassFormatException;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Proxy;

/** A JVM that has loaded no class yet. It keeps the weaver's transformer, for a loader to call. */
final class FakeInstrumentation {
  private ClassFileTransformer transformer = new ClassFileTransformer() {};

  Instrumentation proxy() {
    return (Instrumentation)
        Proxy.newProxyInstance(
            null,
            new Class<?>[] {Instrumentation.class},
            (proxy, method, arguments) -> {
              if (method.getName().equals("addTransformer")) {
                transformer = (ClassFileTransformer) arguments[0];
              }
              return method.getName().equals("getAllLoadedClasses")
                  ? new Class<?>[0]
                  : (Object) true;
            });
  }

  byte[] transform(ClassLoader loader, String internalName, byte[] bytes)
      throws IllegalClassFormatException {
    byte[] woven = transformer.transform(loader, internalName, null, null, bytes);
    return woven == null ? bytes : woven;
  }
}
