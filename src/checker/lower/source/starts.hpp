// For a file with no main(): its kernels and its launchers, each with a call to start from.
#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <llvm/ADT/StringExtras.h>

#include <string>
#include <vector>

namespace lower::source {

using namespace clang;

inline bool is_tensor(const ParmVarDecl* parameter) {
  const CXXRecordDecl* const type =
      parameter->getType().getNonReferenceType()->getAsCXXRecordDecl();
  return type != nullptr && type->getQualifiedNameAsString() == "at::Tensor";
}

inline bool is_start(const FunctionDecl& function) {
  return function.doesThisDeclarationHaveABody() && !function.isTemplateInstantiation() &&
         (function.hasAttr<CUDAGlobalAttr>() ||
          (!isa<CXXMethodDecl>(function) && llvm::any_of(function.parameters(), is_tensor)));
}

inline std::string argument_for(QualType type, const PrintingPolicy& policy) {
  if (!type->isPointerType())
    return type->isBooleanType()    ? "true"
           : type->isIntegerType()  ? "32"
           : type->isFloatingType() ? "1"
                                    : "{}";
  const QualType element = type->getPointeeType().getUnqualifiedType();
  const bool is_input = type->getPointeeType().isConstQualified() && element->isArithmeticType();
  return (is_input ? "random<" : "zeros<") +
         (element->isVoidType() ? "char" : element.getAsString(policy)) + ">(1024)";
}

inline std::string call_of(const FunctionDecl& function) {
  std::string tensors;
  std::vector<std::string> arguments;
  for (const ParmVarDecl* const parameter : function.parameters()) {
    const std::string name = parameter->getName().empty() ? "t" + std::to_string(arguments.size())
                                                          : parameter->getNameAsString();
    if (is_tensor(parameter))
      tensors += "auto " + name + " = torch::randn({32, 32}, torch::kCUDA); ";
    arguments.push_back(
        is_tensor(parameter)
            ? name
            : argument_for(parameter->getType(), function.getASTContext().getPrintingPolicy()));
  }
  return tensors + function.getQualifiedNameAsString() + (function.isTemplated() ? "<...>" : "") +
         (function.hasAttr<CUDAGlobalAttr>() ? "<<<1, 32>>>(" : "(") + llvm::join(arguments, ", ") +
         ")";
}

}  // namespace lower::source
