package dev.weft.core.weave;

import dev.weft.core.support.Modules;
import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassWriter;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the parameter names of some classes through their retransformation.
 *
 * <p>Before Java 19, HotSpot leaves {@code MethodParameters} out of the bytes that it hands to
 * agents, so the whole class would lose them. And when it merges the new constant pool into the
 * old, it does not renumber the names: each must be where the loaded class has it.
 */
final class ParameterKeeper implements ClassFileTransformer {
  private static final int UTF8_TAG = 1;
  private static final boolean NEEDED = losesParameters();

  private final Map<Class<?>, Remembered> classes = new ConcurrentHashMap<>();
  private @Nullable LoadedConstants constants;

  /** Call before a class is retransformed. Returns why it must not be, or null. */
  @Nullable String remember(Class<?> type) {
    if (!NEEDED) {
      return null;
    }
    try {
      if (constants == null) {
        constants = new LoadedConstants();
      }
      // Most classes end here, before reflection loads the types in their signatures.
      List<@Nullable String> texts = constants.textsOf(type);
      if (texts.contains("MethodParameters")) {
        classes.put(type, rememberParameters(type, texts));
      }
      return null;
    } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
      return "this JVM would lose its parameter names, and Weft cannot read them to put them back ("
          + e
          + "); start with -javaagent, or use Java 19 or newer";
    }
  }

  /**
   * Call after it was. Only an agent that comes later and renumbers the constants makes it false.
   */
  boolean kept(Class<?> type) {
    Remembered before = classes.get(type);
    try {
      return before == null
          || !before.byReflection
          || MethodParameters.reflect(type).includes(before.parameters);
    } catch (RuntimeException | LinkageError malformed) {
      return false;
    }
  }

  boolean isIdle() {
    return classes.isEmpty();
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String internalName,
      @Nullable Class<?> retransformed,
      @Nullable ProtectionDomain domain,
      byte[] bytes) {
    Remembered remembered = retransformed == null ? null : classes.get(retransformed);
    return remembered == null ? null : remembered.restore(new ClassReader(bytes));
  }

  /** Reflection comes first, since a class file need not be what was loaded. */
  private static Remembered rememberParameters(Class<?> type, List<@Nullable String> texts) {
    try {
      return new Remembered(MethodParameters.reflect(type), texts, true);
    } catch (RuntimeException | LinkageError e) {
      ClassLoader loader = type.getClassLoader();
      byte[] bytes = loader == null ? null : new LoaderSource(loader).read(type.getName());
      ClassReader file = bytes == null ? null : new ClassReader(bytes);
      if (file == null || !hasTextsOf(file, texts)) {
        throw e;
      }
      return new Remembered(MethodParameters.read(file), texts, false);
    }
  }

  /** Whether each text of a class file is at the same index in the loaded class. */
  private static boolean hasTextsOf(ClassReader file, List<@Nullable String> texts) {
    ClassWriter pool = new ClassWriter(file, 0);
    for (int i = 1; i < file.getItemCount(); i++) {
      String loaded = i < texts.size() ? texts.get(i) : null;
      boolean isText = file.getItem(i) != 0 && file.readByte(file.getItem(i) - 1) == UTF8_TAG;
      if (isText && (loaded == null || pool.newUTF8(loaded) != i)) {
        return false;
      }
    }
    return true;
  }

  private static boolean losesParameters() {
    String version = System.getProperty("java.specification.version");
    return (!Modules.PRESENT || Integer.parseInt(version) < 19)
        && !System.getProperty("java.vm.name").contains("J9");
  }

  private static final class Remembered {
    final MethodParameters parameters;
    final boolean byReflection;

    /** The names, by their index in the constant pool of the loaded class. */
    private final Map<Integer, String> names = new HashMap<>();

    private int lastIndex;

    Remembered(MethodParameters parameters, List<@Nullable String> texts, boolean byReflection) {
      this.parameters = parameters;
      this.byReflection = byReflection;
      for (String name : parameters.names()) {
        int index = texts.indexOf(name);
        names.put(index, name);
        lastIndex = Math.max(lastIndex, index);
      }
    }

    byte @Nullable [] restore(ClassReader given) {
      ClassWriter writer = new ClassWriter(given, 0);
      if (!hasNamesInPlace(writer)) {
        // An earlier agent has renumbered the constants.
        writer = new ClassWriter(0);
        for (int index = 1; index <= lastIndex; index++) {
          writer.newUTF8(names.getOrDefault(index, "unused/" + index));
        }
      } else if (MethodParameters.read(given).includes(parameters)) {
        return null;
      }
      given.accept(parameters.writingTo(writer), 0);
      return writer.toByteArray();
    }

    private boolean hasNamesInPlace(ClassWriter pool) {
      for (Map.Entry<Integer, String> name : names.entrySet()) {
        if (pool.newUTF8(name.getValue()) != name.getKey()) {
          return false;
        }
      }
      return true;
    }
  }
}
