package dev.weft.pitfalls;

import static net.bytebuddy.jar.asm.Opcodes.ACC_PUBLIC;
import static net.bytebuddy.jar.asm.Opcodes.ACC_STATIC;
import static net.bytebuddy.jar.asm.Opcodes.ALOAD;
import static net.bytebuddy.jar.asm.Opcodes.ARETURN;
import static net.bytebuddy.jar.asm.Opcodes.ASTORE;
import static net.bytebuddy.jar.asm.Opcodes.GOTO;
import static net.bytebuddy.jar.asm.Opcodes.INVOKESPECIAL;
import static net.bytebuddy.jar.asm.Opcodes.JSR;
import static net.bytebuddy.jar.asm.Opcodes.NOP;
import static net.bytebuddy.jar.asm.Opcodes.RET;
import static net.bytebuddy.jar.asm.Opcodes.RETURN;
import static net.bytebuddy.jar.asm.Opcodes.V1_8;

import java.util.function.Consumer;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.Label;
import net.bytebuddy.jar.asm.MethodVisitor;

/** Class files that today's compiler would not write. Names are internal ones, with slashes. */
final class ClassFiles {
  private static final String OBJECT = "java/lang/Object";
  private static final int LONGEST_METHOD = 65_535;

  private ClassFiles() {}

  static byte[] ofVersion(String name, int version) {
    return capitalizer(name, version, code -> {});
  }

  /** As {@code finally} was compiled up to Java 1.4. */
  static byte[] withSubroutine(String name, int version) {
    return capitalizer(
        name,
        version,
        code -> {
          Label subroutine = new Label();
          Label after = new Label();
          code.visitJumpInsn(JSR, subroutine);
          code.visitJumpInsn(GOTO, after);
          code.visitLabel(subroutine);
          code.visitVarInsn(ASTORE, 1);
          code.visitVarInsn(RET, 1);
          code.visitLabel(after);
        });
  }

  /** Returns with other values still on the stack, as Kotlin and Scala do. */
  static byte[] withLeftovers(String name) {
    return capitalizer(
        name,
        V1_8,
        code -> {
          code.visitLdcInsn(1L);
          code.visitVarInsn(ALOAD, 0);
        });
  }

  /** Its method is as long as the JVM allows, so nothing can be added. */
  static byte[] full(String name) {
    return capitalizer(
        name,
        V1_8,
        code -> {
          for (int i = 2; i < LONGEST_METHOD; i++) {
            code.visitInsn(NOP);
          }
        });
  }

  /** A Runnable through its parents, with a method that names a class which is never needed. */
  static byte[] runnable(String name, String parent, String unneeded) {
    ClassWriter type = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    String[] interfaces = parent.equals(OBJECT) ? new String[] {"java/lang/Runnable"} : null;
    type.visit(V1_8, ACC_PUBLIC, name, null, parent, interfaces);
    MethodVisitor constructor = type.visitMethod(ACC_PUBLIC, "<init>", "()V", null, null);
    constructor.visitVarInsn(ALOAD, 0);
    constructor.visitMethodInsn(INVOKESPECIAL, parent, "<init>", "()V", false);
    end(constructor, RETURN);
    end(type.visitMethod(ACC_PUBLIC, "run", "()V", null, null), RETURN);
    end(type.visitMethod(ACC_PUBLIC, "take", "(L" + unneeded + ";)V", null, null), RETURN);
    return type.toByteArray();
  }

  /** Has the method that the fixture {@code EveryClass} runs, and returns its argument. */
  private static byte[] capitalizer(String name, int version, Consumer<MethodVisitor> body) {
    ClassWriter type = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    type.visit(version, ACC_PUBLIC, name, null, OBJECT, null);
    String descriptor = "(Ljava/lang/String;)Ljava/lang/String;";
    MethodVisitor code =
        type.visitMethod(ACC_PUBLIC | ACC_STATIC, "capitalize", descriptor, null, null);
    body.accept(code);
    code.visitVarInsn(ALOAD, 0);
    end(code, ARETURN);
    return type.toByteArray();
  }

  private static void end(MethodVisitor code, int returnOpcode) {
    code.visitInsn(returnOpcode);
    code.visitMaxs(0, 0);
  }
}
