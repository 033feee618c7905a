package dev.weft.core.path;

import static net.bytebuddy.jar.asm.Opcodes.ACC_FINAL;
import static net.bytebuddy.jar.asm.Opcodes.ACC_PUBLIC;
import static net.bytebuddy.jar.asm.Opcodes.ACC_STATIC;
import static net.bytebuddy.jar.asm.Opcodes.ACONST_NULL;
import static net.bytebuddy.jar.asm.Opcodes.ALOAD;
import static net.bytebuddy.jar.asm.Opcodes.ARETURN;
import static net.bytebuddy.jar.asm.Opcodes.ASTORE;
import static net.bytebuddy.jar.asm.Opcodes.IFEQ;
import static net.bytebuddy.jar.asm.Opcodes.IFNE;
import static net.bytebuddy.jar.asm.Opcodes.IFNULL;
import static net.bytebuddy.jar.asm.Opcodes.ILOAD;
import static net.bytebuddy.jar.asm.Opcodes.INVOKESPECIAL;
import static net.bytebuddy.jar.asm.Opcodes.INVOKESTATIC;
import static net.bytebuddy.jar.asm.Opcodes.RETURN;
import static net.bytebuddy.jar.asm.Opcodes.V1_8;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.Label;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Type;

/**
 * Turns some values into one class, with a method for each value and for each of its paths.
 *
 * <p>A daemon that wakes for each request finds nothing in the processor's caches, so a read costs
 * the objects that it touches. An interpreted step touches about eight of Weft's and of
 * reflection's. A compiled one touches none.
 */
final class PathCompiler {
  static final String NAME = "dev/weft/core/path/CompiledRule";
  static final String BASE = Type.getInternalName(CompiledPaths.class);
  static final String OBJECT = "Ljava/lang/Object;";
  static final String ROOTS = Type.getDescriptor(Roots.class);

  /** The descriptor of every generated method that reads a value or a path. */
  private static final String READ = "(" + ROOTS + ")" + OBJECT;

  private final ClassWriter out =
      new ClassWriter(ClassWriter.COMPUTE_FRAMES) {
        @Override
        protected String getCommonSuperClass(String one, String other) {
          return "java/lang/Object";
        }
      };
  private final ConstantFields constants = new ConstantFields(out);

  /** Each value must be a choice of paths. */
  CompiledPaths compile(Collection<Value> choices) {
    out.visit(V1_8, ACC_PUBLIC | ACC_FINAL, NAME, null, BASE, null);
    writeConstructor();
    Map<Integer, Label> cases = new TreeMap<>();
    for (Value choice : choices) {
      cases.put(choice.id, new Label());
      writeChoice("value" + choice.id, choice.alternatives());
    }
    writeSwitch(cases);
    Object[] objects = constants.finish();
    try {
      return new CompiledPaths.Loader(objects).load(out.toByteArray());
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  private void writeConstructor() {
    MethodVisitor code = out.visitMethod(ACC_PUBLIC, "<init>", "()V", null, null);
    code.visitVarInsn(ALOAD, 0);
    code.visitMethodInsn(INVOKESPECIAL, BASE, "<init>", "()V", false);
    code.visitInsn(RETURN);
    code.visitMaxs(0, 0);
  }

  private void writeSwitch(Map<Integer, Label> cases) {
    MethodVisitor code =
        out.visitMethod(ACC_PUBLIC, "follow", "(I" + ROOTS + ")" + OBJECT, null, null);
    int[] ids = new int[cases.size()];
    int next = 0;
    for (int id : cases.keySet()) {
      ids[next++] = id;
    }
    Label none = new Label();
    code.visitVarInsn(ILOAD, 1);
    code.visitLookupSwitchInsn(none, ids, cases.values().toArray(new Label[0]));
    for (Map.Entry<Integer, Label> each : cases.entrySet()) {
      code.visitLabel(each.getValue());
      code.visitVarInsn(ALOAD, 2);
      code.visitMethodInsn(INVOKESTATIC, NAME, "value" + each.getKey(), READ, false);
      code.visitInsn(ARETURN);
    }
    code.visitLabel(none);
    code.visitInsn(ACONST_NULL);
    code.visitInsn(ARETURN);
    code.visitMaxs(0, 0);
  }

  /**
   * Writes a method that returns the first alternative that is present, and a failure only if all
   * of them fail.
   */
  private void writeChoice(String name, List<Path> alternatives) {
    if (alternatives.size() == 1) {
      writePath(name, alternatives.get(0));
      return;
    }
    int outcome = 1;
    int latest = 2;
    MethodVisitor code = out.visitMethod(ACC_STATIC, name, READ, null, null);
    Label done = new Label();
    for (int i = 0; i < alternatives.size(); i++) {
      Label tryNext = new Label();
      writePath(name + "path" + i, alternatives.get(i));
      code.visitVarInsn(ALOAD, 0);
      code.visitMethodInsn(INVOKESTATIC, NAME, name + "path" + i, READ, false);
      code.visitVarInsn(ASTORE, i == 0 ? outcome : latest);
      if (i > 0) {
        jumpOnFailure(code, latest, IFNE, tryNext);
        code.visitVarInsn(ALOAD, latest);
        code.visitVarInsn(ASTORE, outcome);
      }
      code.visitVarInsn(ALOAD, outcome);
      code.visitJumpInsn(IFNULL, tryNext);
      jumpOnFailure(code, outcome, IFEQ, done);
      code.visitLabel(tryNext);
    }
    code.visitLabel(done);
    code.visitVarInsn(ALOAD, outcome);
    code.visitInsn(ARETURN);
    code.visitMaxs(0, 0);
  }

  private void writePath(String name, Path path) {
    new PathWriter(out.visitMethod(ACC_STATIC, name, READ, null, null), constants, path).write();
  }

  /** With {@code IFNE} it jumps when the variable is a failure, and with {@code IFEQ} when not. */
  static void jumpOnFailure(MethodVisitor code, int variable, int opcode, Label to) {
    code.visitVarInsn(ALOAD, variable);
    code.visitMethodInsn(INVOKESTATIC, BASE, "isFailure", "(" + OBJECT + ")Z", false);
    code.visitJumpInsn(opcode, to);
  }
}
