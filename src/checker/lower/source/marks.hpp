// Writes into Clang's syntax tree what its IR would not tell: each index with its array's extent,
// each cast's alignment, each variable's name, and what the host gives to a copy or an allocation.
#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/Expr.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Lex/Lexer.h>

#include <string>
#include <vector>

namespace lower::source {

using namespace clang;

class Marks {
 public:
  explicit Marks(ASTContext& context) : context_(context) {}

  void name(VarDecl* variable) {
    const bool on_gpu = variable->hasAttr<CUDADeviceAttr>() ||
                        variable->hasAttr<CUDAConstantAttr>() ||
                        variable->hasAttr<CUDASharedAttr>();
    const bool on_device = context_.getLangOpts().CUDAIsDevice;
    const std::string name = variable->getNameAsString();
    if (variable->hasLocalStorage() ? !on_device
                                    : !on_gpu && !(on_device && variable->isStaticLocal()))
      return;
    // The compiler takes a constexpr variable to the device by itself, and leaves the host its own.
    const auto* const constant = variable->getAttr<CUDAConstantAttr>();
    if (variable->isFileVarDecl() && constant != nullptr && constant->isImplicit() &&
        !variable->hasAttr<CUDADeviceAttr>())
      return;
    const char* const reach = variable->hasLocalStorage()       ? ""
                              : variable->isExternallyVisible() ? "public "
                                                                : "private ";
    const std::string type = variable->hasLocalStorage()
                                 ? ""
                                 : " " + variable->getType().getCanonicalType().getAsString(
                                             context_.getPrintingPolicy());
    variable->addAttr(AnnotateAttr::CreateImplicit(context_, reach + name + type, nullptr, 0));
  }

  // Clang would put a constant pointer's value in its place, and so skip the marks in that value.
  static void keep(VarDecl* variable) {
    if (variable->isLocalVarDecl() && variable->hasLocalStorage() && !variable->isConstexpr() &&
        variable->getType()->isPointerType()) {
      variable->setType(variable->getType().getUnqualifiedType());
    }
  }

  // Returns what takes the expression's place. `parent` may be null.
  Expr* on_device(Expr* expression, const Stmt* parent) {
    if (auto* const element = dyn_cast<ArraySubscriptExpr>(expression)) {
      if (Expr* const index = marked(element->getIdx(), element->getBase())) {
        element->getRHS() == element->getIdx() ? element->setRHS(index) : element->setLHS(index);
      }
    } else if (auto* const cast = dyn_cast<ExplicitCastExpr>(expression)) {
      return with_its_own_alignment(cast);
    } else if (isa<ImplicitCastExpr>(expression) && !isa_and_nonnull<ArraySubscriptExpr>(parent) &&
               is_member(expression)) {
      Expr* const start = marked(number(0, expression), expression);
      if (start != nullptr) return binary(BO_Add, expression, start, expression->getType());
    }
    return expression;
  }

  void on_host(CallExpr* call) {
    const FunctionDecl* const callee = call->getDirectCallee();
    if (callee == nullptr || callee->getIdentifier() == nullptr || call->getNumArgs() == 0) return;
    const StringRef name = callee->getName();
    if (name.starts_with("hipMalloc") || name == "hipHostMalloc") name_allocation(call);
    for (unsigned i = 0; name.starts_with("hipMemcpy") && i < call->getNumArgs(); ++i)
      size_copy(call, i);
  }

 private:
  // Null unless a pointer comes from an array whose extent is known.
  const ConstantArrayType* array_behind(const Expr* pointer) const {
    const auto* const decay = dyn_cast<ImplicitCastExpr>(pointer->IgnoreParens());
    if (decay == nullptr || decay->getCastKind() != CK_ArrayToPointerDecay) return nullptr;
    return context_.getAsConstantArrayType(decay->getSubExpr()->getType());
  }

  static const FieldDecl* field_behind(const Expr* pointer) {
    const auto* const member = dyn_cast<MemberExpr>(pointer->IgnoreParenImpCasts());
    return member != nullptr ? dyn_cast<FieldDecl>(member->getMemberDecl()) : nullptr;
  }

  // An array that has neighbours in its struct. A library may well walk from one into the next.
  bool is_member(const Expr* pointer) const {
    const FieldDecl* const field =
        array_behind(pointer) != nullptr ? field_behind(pointer) : nullptr;
    return field != nullptr && !field->getParent()->isUnion() &&
           std::distance(field->getParent()->field_begin(), field->getParent()->field_end()) > 1 &&
           !context_.getSourceManager().isInSystemHeader(field->getLocation());
  }

  Expr* marked(Expr* index, const Expr* pointer) {
    const ConstantArrayType* const array = array_behind(pointer);
    if (array == nullptr) return nullptr;
    const std::uint64_t extent = array->getSize().getZExtValue();
    // A struct may end in an array of one element that stands for any number.
    const FieldDecl* const field = field_behind(pointer);
    if (extent <= 1 && field != nullptr &&
        std::next(RecordDecl::field_iterator(DeclContext::decl_iterator(
            const_cast<FieldDecl*>(field)))) == field->getParent()->field_end()) {
      return nullptr;
    }
    std::string type = QualType(array, 0).getAsString(context_.getPrintingPolicy());
    type.insert(std::min(type.find('['), type.size()), " ");
    return call("__kernelcheck_index",
                {index, number(extent, index), number(is_member(pointer) ? 1 : 0, index),
                 text(type, index)});
  }

  // Clang would keep the alignment of the variable that is cast. nvcc trusts the new type, and so
  // does Clang for a pointer that has been through a unary plus.
  Expr* with_its_own_alignment(ExplicitCastExpr* cast) {
    const QualType type = cast->getType();
    if (cast->getCastKind() == CK_BitCast && type->isPointerType())
      return unary(UO_Plus, cast, type, VK_PRValue);
    if (cast->getCastKind() != CK_LValueBitCast || !cast->isLValue()) return cast;
    const QualType pointer = context_.getPointerType(type);
    return unary(UO_Deref,
                 unary(UO_Plus, unary(UO_AddrOf, cast, pointer, VK_PRValue), pointer, VK_PRValue),
                 type, VK_LValue);
  }

  static Expr* operand_of_ampersand(Expr* argument) {
    auto* const address = dyn_cast<UnaryOperator>(argument->IgnoreParenCasts());
    return address != nullptr && address->getOpcode() == UO_AddrOf ? address->getSubExpr()
                                                                   : nullptr;
  }

  void name_allocation(CallExpr* allocation) {
    const Expr* const pointer = operand_of_ampersand(allocation->getArg(0));
    if (pointer == nullptr) return;
    std::string name;
    llvm::raw_string_ostream stream(name);
    PrintingPolicy policy = context_.getPrintingPolicy();
    policy.SuppressImplicitBase = 1;
    pointer->IgnoreParens()->printPretty(stream, nullptr, policy);
    precede(allocation, 0, call("__kernelcheck_name_allocation", {text(name, allocation)}));
  }

  // A copy from or to `array` or `&variable` can be held to that size.
  void size_copy(CallExpr* copy, unsigned i) {
    Expr* const argument = copy->getArg(i);
    const Expr* const whole =
        operand_of_ampersand(argument) != nullptr ? operand_of_ampersand(argument) : argument;
    const auto* const variable = dyn_cast<DeclRefExpr>(whole->IgnoreParenCasts());
    if (variable == nullptr || !argument->getType()->isVoidPointerType() ||
        variable->getType()->isIncompleteType())
      return;
    if (whole == argument ? !variable->getType()->isConstantArrayType()
                          : variable->getDecl()->getType()->isReferenceType() ||
                                variable->getType()->isVariablyModifiedType())
      return;
    const auto bytes =
        static_cast<std::uint64_t>(context_.getTypeSizeInChars(variable->getType()).getQuantity());
    precede(copy, i, call("__kernelcheck_size_copy", {argument, number(bytes, argument)}));
  }

  void precede(CallExpr* call, unsigned i, Expr* first) {
    if (first != nullptr)
      call->setArg(i, binary(BO_Comma, first, call->getArg(i), call->getArg(i)->getType()));
  }

  // Null in a file that has not got the prelude.
  Expr* call(const char* name, std::vector<Expr*> arguments) {
    auto* const function = context_.getTranslationUnitDecl()
                               ->lookup(&context_.Idents.get(name))
                               .find_first<FunctionDecl>();
    if (function == nullptr) return nullptr;
    const SourceLocation where = arguments[0]->getExprLoc();
    for (unsigned i = 0; i < arguments.size(); ++i) {
      const QualType type = function->getParamDecl(i)->getType();
      arguments[i] = converted(arguments[i], type,
                               type->isPointerType()   ? CK_NoOp
                               : type->isBooleanType() ? CK_IntegralToBoolean
                                                       : CK_IntegralCast);
    }
    Expr* const named = DeclRefExpr::Create(context_, {}, {}, function, false, where,
                                            function->getType(), VK_LValue);
    return CallExpr::Create(
        context_,
        converted(named, context_.getPointerType(function->getType()), CK_FunctionToPointerDecay),
        arguments, function->getReturnType(), VK_PRValue, where, {});
  }

  Expr* converted(Expr* value, QualType type, CastKind kind) {
    return ImplicitCastExpr::Create(context_, type, kind, value, nullptr, VK_PRValue, {});
  }
  Expr* number(std::uint64_t value, const Expr* near) {
    return IntegerLiteral::Create(context_, llvm::APInt(64, value), context_.LongLongTy,
                                  near->getExprLoc());
  }
  Expr* text(const std::string& characters, const Expr* near) {
    const QualType type =
        context_.getStringLiteralArrayType(context_.CharTy, unsigned(characters.size()));
    const SourceLocation where = near->getExprLoc();
    return converted(StringLiteral::Create(context_, characters, StringLiteralKind::Ordinary, false,
                                           type, where),
                     context_.getArrayDecayedType(type), CK_ArrayToPointerDecay);
  }
  Expr* unary(UnaryOperatorKind kind, Expr* operand, QualType type, ExprValueKind category) {
    return UnaryOperator::Create(context_, operand, kind, type, category, OK_Ordinary,
                                 operand->getExprLoc(), false, {});
  }
  Expr* binary(BinaryOperatorKind kind, Expr* left, Expr* right, QualType type) {
    return BinaryOperator::Create(context_, left, right, kind, type, VK_PRValue, OK_Ordinary,
                                  right->getExprLoc(), {});
  }

  ASTContext& context_;
};

}  // namespace lower::source
