/* What test files and their helpers are usually called, as patterns for path_matches(), parted by spaces. */
#ifndef BW_BASE_TEST_PATTERNS_H
#define BW_BASE_TEST_PATTERNS_H

#define USUAL_TESTS                                                                                          \
	"test tests Tests spec __tests__ __mocks__ __snapshots__ testdata e2e cypress t/*.t "                \
	"*/test/* */tests/* */Tests/* */spec/* */__tests__/* */__mocks__/* */__snapshots__/* "               \
	"*/testdata/* */e2e/* */cypress/* */androidTest/* *.Tests/* "                                        \
	"*_test.* *_tests.* *_spec.* *_unittest.* *.test.* *.test-d.* *.spec.* *.cy.* *.bats "               \
	"test_* */test_* test.* */test.* tests.* */tests.* conftest.py */conftest.py "                       \
	"*Test.java *Tests.java *Test.kt *Test.php *Tests.cs *Tests.swift *Spec.scala *_SUITE.erl"

#endif
