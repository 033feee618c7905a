package dev.weft.pitfalls.hosts;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Reads lines of class names. For each it writes all that reflection shows of those classes to
 * {@code seen.txt}, and then answers.
 */
public final class Mirror {
  /** By name, since some are newer than Java 8. */
  private static final String OF_CLASS =
      "toGenericString getGenericSuperclass getGenericInterfaces getAnnotatedSuperclass"
          + " getAnnotatedInterfaces getTypeParameters getEnclosingClass getEnclosingMethod"
          + " getEnclosingConstructor getDeclaredClasses getNestHost getNestMembers"
          + " getPermittedSubclasses getDeclaredAnnotations";

  private static final String OF_MEMBER =
      "toGenericString getModifiers getDeclaredAnnotations getAnnotatedType getAnnotatedReturnType"
          + " getAnnotatedReceiverType getAnnotatedExceptionTypes getTypeParameters"
          + " getDefaultValue getGenericSignature getAccessor";

  private static final String OF_PARAMETER =
      "getName isNamePresent getModifiers getDeclaredAnnotations getAnnotatedType";

  private static final Map<Class<?>, Map<String, Method>> getters = new HashMap<>();

  private Mirror() {}

  public static void main(String[] arguments) throws IOException, ClassNotFoundException {
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      Set<String> seen = new TreeSet<>();
      for (String name : line.split(" ", -1)) {
        describe(Class.forName(name, false, Mirror.class.getClassLoader()), seen);
      }
      Files.write(Paths.get("seen.txt"), seen);
      System.out.println("written");
    }
  }

  private static void describe(Class<?> type, Set<String> seen) {
    seen.add(type + show(type, OF_CLASS));
    List<Object> members = new ArrayList<>();
    try {
      Collections.addAll(members, (Object[]) type.getDeclaredFields());
      Collections.addAll(members, (Object[]) type.getDeclaredMethods());
      Collections.addAll(members, (Object[]) type.getDeclaredConstructors());
    } catch (NoClassDefFoundError missing) {
      seen.add(type + " " + missing);
    }
    Object components = ask(type, "getRecordComponents");
    if (components instanceof Object[]) {
      Collections.addAll(members, (Object[]) components);
    }
    for (Object member : members) {
      StringBuilder line = new StringBuilder(type + " " + member + show(member, OF_MEMBER));
      if (member instanceof Executable) {
        for (Parameter parameter : ((Executable) member).getParameters()) {
          line.append(" (").append(show(parameter, OF_PARAMETER)).append(")");
        }
      }
      seen.add(line.toString());
    }
  }

  private static String show(Object subject, String getters) {
    StringBuilder text = new StringBuilder();
    for (String getter : getters.split(" ", -1)) {
      text.append(' ').append(text(ask(subject, getter)));
    }
    return text.toString();
  }

  /** Before Java 12, an annotated type has no text of its own. */
  private static String text(@Nullable Object value) {
    if (value instanceof Object[]) {
      return Arrays.toString(Arrays.stream((Object[]) value).map(Mirror::text).toArray());
    } else if (value instanceof AnnotatedElement
        && !(value instanceof Class || value instanceof Executable || value instanceof Field)) {
      return Arrays.toString(((AnnotatedElement) value).getAnnotations())
          + String.valueOf(value).replaceFirst("^sun\\..*", "")
          + text(ask(value, "getAnnotatedActualTypeArguments"));
    }
    return value != null && value.getClass().isArray() ? "array" : String.valueOf(value);
  }

  private static @Nullable Object ask(Object subject, String getter) {
    Method method = getters.computeIfAbsent(subject.getClass(), Mirror::gettersOf).get(getter);
    try {
      return method == null ? null : method.invoke(subject);
    } catch (ReflectiveOperationException e) {
      return String.valueOf(e.getCause());
    }
  }

  private static Map<String, Method> gettersOf(Class<?> type) {
    Map<String, Method> byName = new HashMap<>();
    for (Method method : type.getMethods()) {
      byName.put(method.getName(), method);
    }
    // The JDK's own classes of annotated types are not public, but their interfaces are.
    for (Class<?> each : type.getInterfaces()) {
      byName.putAll(gettersOf(each));
    }
    return byName;
  }
}
