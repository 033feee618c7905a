package dev.weft.core.path;

import static dev.weft.core.path.PathCompiler.BASE;
import static dev.weft.core.path.PathCompiler.OBJECT;
import static dev.weft.core.path.PathCompiler.ROOTS;
import static net.bytebuddy.jar.asm.Opcodes.ALOAD;
import static net.bytebuddy.jar.asm.Opcodes.ARETURN;
import static net.bytebuddy.jar.asm.Opcodes.ASTORE;
import static net.bytebuddy.jar.asm.Opcodes.GOTO;
import static net.bytebuddy.jar.asm.Opcodes.IFNE;
import static net.bytebuddy.jar.asm.Opcodes.IFNULL;
import static net.bytebuddy.jar.asm.Opcodes.IF_ACMPEQ;
import static net.bytebuddy.jar.asm.Opcodes.INVOKEINTERFACE;
import static net.bytebuddy.jar.asm.Opcodes.INVOKESTATIC;
import static net.bytebuddy.jar.asm.Opcodes.INVOKEVIRTUAL;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import net.bytebuddy.jar.asm.Label;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Type;
import org.jspecify.annotations.Nullable;

/**
 * Writes the method for one path. Each step comes to this, for the classes that it has met:
 *
 * <pre>{@code
 * if (value == null) return null;
 * if (value.getClass() == A || value.getClass() == B) value = THEIR_FIELD.invokeExact(value);
 * else if (value.getClass() == C) return "C";       // the rest is known, as for .class.simpleName
 * else return interpret(value, PATH, step, roots);
 * }</pre>
 *
 * <p>Only classes that can never be unloaded are listed, so the code pins no loader.
 */
final class PathWriter {
  private static final int ROOTS_SLOT = 0;
  private static final int VALUE_SLOT = 1;
  private static final MethodType GETTER = MethodType.methodType(Object.class, Object.class);

  private final MethodVisitor code;
  private final ConstantFields constants;
  private final Path path;
  private final List<Step> steps;

  /** Where each step begins. The last of them returns the value. */
  private final Label[] starts;

  PathWriter(MethodVisitor code, ConstantFields constants, Path path) {
    this.code = code;
    this.constants = constants;
    this.path = path;
    steps = path.steps();
    starts = new Label[steps.size() + 1];
    for (int i = 0; i < starts.length; i++) {
      starts[i] = new Label();
    }
  }

  void write() {
    pushRoot();
    code.visitVarInsn(ASTORE, VALUE_SLOT);
    for (int i = 0; i < steps.size(); i++) {
      code.visitLabel(starts[i]);
      code.visitVarInsn(ALOAD, VALUE_SLOT);
      code.visitJumpInsn(IFNULL, end());
      if (steps.get(i) instanceof Member) {
        member(i);
      } else {
        takeAsItIs(i);
      }
    }
    code.visitLabel(end());
    code.visitVarInsn(ALOAD, VALUE_SLOT);
    code.visitInsn(ARETURN);
    code.visitMaxs(0, 0);
  }

  private void pushRoot() {
    if (path.root() == Path.Root.LITERAL) {
      constants.push(code, path.literal());
      return;
    }
    code.visitVarInsn(ALOAD, ROOTS_SLOT);
    if (path.root() == Path.Root.ARGUMENT) {
      code.visitLdcInsn(path.argument());
      callRoots("argument", "(I)" + OBJECT);
    } else if (path.root() == Path.Root.ERROR) {
      callRoots("error", "()Ljava/lang/Throwable;");
    } else if (path.root() == Path.Root.METHOD) {
      callRoots("method", "()Ljava/lang/String;");
    } else {
      callRoots(path.root() == Path.Root.THIS ? "self" : "result", "()" + OBJECT);
    }
  }

  private void member(int index) {
    PerClass<Accessor> accessors = ((Member) steps.get(index)).accessors();
    // Classes that inherit the same field or method share the code that reads it.
    Map<Object, Label> reads = new LinkedHashMap<>();
    for (Class<?> type : accessors.listed()) {
      Accessor accessor = accessors.of(type);
      Object read = accessor.target() != null ? accessor.target() : accessor;
      Label label = reads.getOrDefault(read, new Label());
      reads.put(read, label);
      code.visitVarInsn(ALOAD, VALUE_SLOT);
      code.visitMethodInsn(
          INVOKEVIRTUAL, "java/lang/Object", "getClass", "()Ljava/lang/Class;", false);
      constants.push(code, type);
      code.visitJumpInsn(IF_ACMPEQ, label);
    }
    interpretFrom(index);
    for (Map.Entry<Object, Label> each : reads.entrySet()) {
      code.visitLabel(each.getValue());
      Object read = each.getKey();
      Object constant = read instanceof Accessor ? ((Accessor) read).constant() : null;
      MethodHandle handle = read instanceof Accessor ? null : handleOf((AccessibleObject) read);
      if (constant != null) {
        continueWith(constant, index + 1);
      } else if (handle != null) {
        invoke(handle, read);
        code.visitJumpInsn(GOTO, starts[index + 1]);
      } else {
        takeAsItIs(index);
      }
    }
  }

  /** A class's name is the same every time, so it is read now. */
  private void continueWith(Object constant, int index) {
    Step next = index < steps.size() ? steps.get(index) : null;
    ClassName name =
        constant instanceof Class && next instanceof Member
            ? ClassName.readBy((Member) next)
            : null;
    constants.push(code, name != null ? name.read(constant) : constant);
    code.visitVarInsn(ASTORE, VALUE_SLOT);
    code.visitJumpInsn(
        GOTO, constant instanceof PathFailure ? end() : starts[name != null ? index + 1 : index]);
  }

  private void invoke(MethodHandle handle, Object read) {
    Label from = new Label();
    Label to = new Label();
    Label done = new Label();
    if (read instanceof Method) {
      code.visitTryCatchBlock(from, to, to, "java/lang/Throwable");
    }
    code.visitLabel(from);
    constants.push(code, handle);
    code.visitVarInsn(ALOAD, VALUE_SLOT);
    code.visitMethodInsn(
        INVOKEVIRTUAL,
        Type.getInternalName(MethodHandle.class),
        "invokeExact",
        GETTER.toMethodDescriptorString(),
        false);
    code.visitVarInsn(ASTORE, VALUE_SLOT);
    if (read instanceof Method) {
      code.visitJumpInsn(GOTO, done);
      code.visitLabel(to);
      code.visitLdcInsn(((Method) read).getName() + "()");
      callBase("thrown", "(Ljava/lang/Throwable;Ljava/lang/String;)");
      code.visitInsn(ARETURN);
      code.visitLabel(done);
    }
  }

  private void takeAsItIs(int index) {
    code.visitVarInsn(ALOAD, VALUE_SLOT);
    constants.push(code, steps.get(index));
    code.visitVarInsn(ALOAD, ROOTS_SLOT);
    callBase("take", "(" + OBJECT + OBJECT + ROOTS + ")");
    code.visitVarInsn(ASTORE, VALUE_SLOT);
    PathCompiler.jumpOnFailure(code, VALUE_SLOT, IFNE, end());
    code.visitJumpInsn(GOTO, starts[index + 1]);
  }

  private void interpretFrom(int index) {
    code.visitVarInsn(ALOAD, VALUE_SLOT);
    constants.push(code, path);
    code.visitLdcInsn(index);
    code.visitVarInsn(ALOAD, ROOTS_SLOT);
    callBase("interpret", "(" + OBJECT + OBJECT + "I" + ROOTS + ")");
    code.visitInsn(ARETURN);
  }

  /** Returns null for a static member, and for the few members that only reflection can read. */
  private static @Nullable MethodHandle handleOf(AccessibleObject target) {
    try {
      MethodHandle handle =
          target instanceof Field
              ? MethodHandles.lookup().unreflectGetter((Field) target)
              : MethodHandles.lookup().unreflect((Method) target);
      return handle.type().parameterCount() == 1 ? handle.asType(GETTER) : null;
    } catch (IllegalAccessException | RuntimeException | LinkageError e) {
      return null;
    }
  }

  private Label end() {
    return starts[steps.size()];
  }

  private void callRoots(String name, String descriptor) {
    code.visitMethodInsn(
        INVOKEINTERFACE, Type.getInternalName(Roots.class), name, descriptor, true);
  }

  private void callBase(String name, String parameters) {
    code.visitMethodInsn(INVOKESTATIC, BASE, name, parameters + OBJECT, false);
  }
}
