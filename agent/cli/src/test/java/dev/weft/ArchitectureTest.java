package dev.weft;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds the arrows of docs/architecture.md. */
class ArchitectureTest {
  private static final JavaClasses WEFT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.weft");

  @ParameterizedTest
  @CsvSource(
      delimiter = ':',
      textBlock =
          """
          boot: boot
          api: api
          core.support: api
          core.path: api core.support net.bytebuddy.jar.asm
          core.rules: api core.support core.path org.yaml net.bytebuddy.utility
          core.metrics: api core.support core.path org.HdrHistogram
          core.view: api core.support
          core.export: api core.support org.jctools
          core.probe: api boot core.support core.path core.rules core.metrics core.export com.blogspot
          core.weave: boot core.support core.path core.rules core.probe net.bytebuddy com.blogspot
          core.receiver: api core.support core.export core.view io okhttp3 okio com.fasterxml
          core.hadoop: api core.support core.path core.rules core.metrics core.probe core.export core.view com.blogspot
          core.control: api core.support core.export core.view com.fasterxml
          """)
  void packageUsesOnly(String name, String allowed) {
    String[] packages =
        Stream.of((name + " java javax org.jspecify " + allowed).split(" "))
            .map(each -> (each.matches("api|boot|core\\..*") ? "dev.weft." + each : each) + "..")
            .toArray(String[]::new);

    classes()
        .that()
        .resideInAPackage(packages[0])
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(packages)
        .check(WEFT);
  }

  @Test
  void verbsKnowNothingOfEachOtherExceptThatTraceBuildsOnTime() {
    slices()
        .matching("dev.weft.core.probe.(*)..")
        .should()
        .notDependOnEachOther()
        .ignoreDependency(resideInAPackage("..trace"), resideInAPackage("..time"))
        .check(WEFT);
  }

  @Test
  void packagesFormNoCycle() {
    slices().matching("dev.weft.core.(**)").should().beFreeOfCycles().check(WEFT);
  }

  @Test
  void agentLeavesTheHostsStdoutAndLoggingAlone() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.weft.cli..")
        .should()
        .accessField(System.class, "out")
        .check(WEFT);
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.weft.core.receiver..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("java.util.logging")
        .check(WEFT);
  }
}
