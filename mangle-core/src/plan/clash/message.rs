//! The compile errors for a clash.

use super::side::Access;
use super::{Clash, Nesting, Other};
use crate::model::const_string::ConstString;
use crate::model::names::is_name;
use crate::plan::query::{ParamAccess, Role};
use crate::schema::declaration::Model;

impl Clash {
    /// Continues a message that has named the system.
    pub(crate) const fn describe<'a>(
        &self,
        message: &'a mut ConstString,
        model: &Model,
        params: &[ParamAccess],
    ) -> &'a mut ConstString {
        let Self { access, other } = *self;
        message.text(" has parameters that clash: ").parameter(&params[access.parameter]);
        message.access(model, access);
        match other {
            Other::SameField(other) => {
                message.text(", and ").parameter(&params[other.parameter]);
                message.text(if other.writes { " writes it" } else { " reads it" });
            }
            Other::WritesPart(other) => {
                message.text(", and inside it ").parameter(&params[other.parameter]);
                message.access(model, other);
            }
            Other::VisitsParts { parameter, shape } => {
                message.text(", and ");
                match parameter {
                    Some(parameter) => message.parameter(&params[parameter]),
                    None => message.text("the system"),
                };
                message.text(" visits the ").shape(&model.shapes[shape]).text(" parts inside it");
            }
            Other::ReadsTag { parameter, shape } => {
                message.text(", and ").parameter(&params[parameter]).text(" looks into the ");
                message
                    .shape(&model.shapes[shape])
                    .text(" around it, whose tag may be stored in that field");
            }
        }
        message.text(match other {
            Other::SameField(_) => {
                "; keep them to different types, with `Without<T>` or a marker `&T` where `T` is a \
                 field that isn't an `Option`, or use one `Query` for both"
            }
            _ => {
                "; keep one of them off those parts, with `Root`, `Without<T>` or a marker `&T`, or \
                 reach the parts through their owner's field"
            }
        })
    }
}

impl Nesting {
    /// Continues a message that has named the query.
    pub(crate) const fn describe<'a>(
        &self,
        message: &'a mut ConstString,
        model: &Model,
    ) -> &'a mut ConstString {
        let Clash { access, other } = self.0;
        message.text(" can't use `iter_mut`, because its matches nest: it").access(model, access);
        match other {
            Other::SameField(other) | Other::WritesPart(other) => {
                message.text(", and inside it").access(model, other)
            }
            Other::VisitsParts { shape, .. } => message
                .text(", and visits the ")
                .shape(&model.shapes[shape])
                .text(" parts inside it"),
            Other::ReadsTag { shape, .. } => {
                message.text(", and then visits more of the same ").shape(&model.shapes[shape])
            }
        };
        message.text(
            "; call `each` in the system itself, which lends one match at a time, or add `Root`",
        )
    }
}

impl ConstString {
    /// Appends a parameter's name or, for `_`, its type.
    const fn parameter(&mut self, param: &ParamAccess) -> &mut Self {
        match param.role {
            _ if is_name(param.name) => self.code(param.name),
            Role::Query(_) => self.text("a `Query`"),
            Role::Provided => self.text("a `Provided`"),
            Role::Without => self.text("`Without<").write_type(param.ty).text(">`"),
            _ => self.entry(param),
        }
    }

    /// Appends a phrase such as " writes the field `health` of `Ship`".
    const fn access(&mut self, model: &Model, access: Access) -> &mut Self {
        let shape = &model.shapes[access.shape];
        self.text(if access.writes { " writes the field `" } else { " reads the field `" });
        self.field(&shape.fields[access.field]).text("` of ").shape(shape)
    }
}
