package dev.weft.core.weave;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.bytebuddy.jar.asm.AnnotationVisitor;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;
import org.jspecify.annotations.Nullable;

/**
 * The annotations that a class file puts on its class and methods. Only those that are kept at run
 * time count: the JVM leaves the others out of a class that it hands over for retransformation.
 */
final class Annotations extends ClassVisitor {
  private final List<String> ofClass = new ArrayList<>();
  private final Map<String, List<String>> bySignature = new HashMap<>();

  private Annotations() {
    super(Opcodes.ASM9);
  }

  static Annotations in(ClassReader reader) {
    Annotations annotations = new Annotations();
    reader.accept(annotations, ClassReader.SKIP_CODE | ClassReader.SKIP_DEBUG);
    return annotations;
  }

  List<String> ofClass() {
    return ofClass;
  }

  List<String> of(ClassFile.Method method) {
    return bySignature.getOrDefault(method.signature(), Collections.<String>emptyList());
  }

  @Override
  public @Nullable AnnotationVisitor visitAnnotation(String descriptor, boolean atRunTime) {
    if (atRunTime) {
      ofClass.add(Type.getType(descriptor).getClassName());
    }
    return null;
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String name, String descriptor, String signature, String[] exceptions) {
    List<String> found = new ArrayList<>();
    return new MethodVisitor(Opcodes.ASM9) {
      @Override
      public @Nullable AnnotationVisitor visitAnnotation(String annotation, boolean atRunTime) {
        if (atRunTime) {
          found.add(Type.getType(annotation).getClassName());
          bySignature.put(name + descriptor, found);
        }
        return null;
      }
    };
  }
}
