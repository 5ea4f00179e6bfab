// Reads a file into an XCAF document, meshes it, and walks its assembly.
#include "helpers/cad/import.h"
#include "helpers/cad/lexer.h"

#include <BRepAdaptor_Curve.hxx>
#include <BRepBndLib.hxx>
#include <BRepGProp_Face.hxx>
#include <BRepMesh_IncrementalMesh.hxx>
#include <BRepTools.hxx>
#include <BRep_Builder.hxx>
#include <BRep_Tool.hxx>
#include <BinTools.hxx>
#include <GCPnts_TangentialDeflection.hxx>
#include <IGESCAFControl_Reader.hxx>
#include <Interface_CheckIterator.hxx>
#include <Interface_ReportEntity.hxx>
#include <OSD_Parallel.hxx>
#include <OSD_ThreadPool.hxx>
#include <Quantity_ColorRGBA.hxx>
#include <STEPCAFControl_ExternFile.hxx>
#include <STEPCAFControl_Reader.hxx>
#include <TDataStd_Name.hxx>
#include <TDocStd_Document.hxx>
#include <TopExp_Explorer.hxx>
#include <TopoDS.hxx>
#include <Transfer_TransientProcess.hxx>
#include <XCAFDoc_ColorTool.hxx>
#include <XCAFDoc_DocumentTool.hxx>
#include <XCAFDoc_ShapeTool.hxx>
#include <XSControl_TransferReader.hxx>
#include <XSControl_WorkSession.hxx>

#include <fstream>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

// A circle gets 42 sides or more, which leaves its area 0.4% short. The other limit is a share of the
// diagonal.
const double angular_deflection = 0.3, linear_deflection = 5e-4;
const size_t deepest_assembly = 64;

void require(bool holds, const char *failure = "out of memory") {
    if (!holds) throw std::runtime_error(failure);
}

// A list that names an entity of the wrong or of an unknown type is read without it, and transfers well.
bool lacks_topology(const Interface_InterfaceModel &model) {
    for (int i = 1; i <= model.NbEntities(); i++) {
        if (!model.IsReportEntity(i) || !model.ReportEntity(i)->Check()->HasFailed()) continue;
        const Handle(Standard_Transient) &entity = model.Value(i);
        if (entity->IsKind("StepShape_TopologicalRepresentationItem") ||
            entity->IsKind("StepShape_SolidModel") || entity->IsKind("StepRepr_ProductDefinitionShape") ||
            entity->IsKind("StepShape_AdvancedBrepShapeRepresentation"))
            return true;
    }
    return false;
}

// Any other entity that could not be read matters only if a shape needed it, and then its transfer fails.
void warn_of_faults(XSControl_Reader &reader, CadSink *sink) {
    if (!reader.WS()->TransferReader()->TransientProcess()->CheckList(true).IsEmpty(true) ||
        reader.Model()->GlobalCheck()->HasFailed() || lacks_topology(*reader.Model()))
        cad_warn(sink, "some of its entities are faulty, so parts of it may be missing");
}

void read_step(const char *path, Handle(TDocStd_Document) & document, CadSink *sink) {
    // It is never destroyed, as freeing its model would take a tenth of the time.
    auto &reader = *new STEPCAFControl_Reader;
    reader.SetGDTMode(false);
    reader.SetViewMode(false);
    reader.SetPropsMode(false);
    reader.SetLayerMode(false);
    reader.SetMatMode(false);
    {
        std::ifstream file(path, std::ios::binary);
        BulkInput bulk(file);
        require(reader.ChangeReader().ReadStream(path, file) == IFSelect_RetDone, "it is not valid STEP");
    }
    require(reader.Transfer(document), "it holds no shape that OpenCASCADE reads");
    warn_of_faults(reader.ChangeReader(), sink);
    for (const auto &file : reader.ExternFiles())
        if (!file->GetTransferStatus())
            cad_warn(sink, (std::string("the part in ") + file->GetName()->ToCString() +
                            " is missing or unreadable")
                               .c_str());
}

void read_document(const char *path, const std::string &format, Handle(TDocStd_Document) & document,
                   CadSink *sink) {
    if (format == "step") {
        read_step(path, document, sink);
    } else if (format == "iges") {
        IGESCAFControl_Reader reader;
        require(reader.ReadFile(path) == IFSelect_RetDone, "it is not valid IGES");
        require(reader.Transfer(document), "it holds no shape that OpenCASCADE reads");
    } else {
        TopoDS_Shape shape;
        require(
            (format == "brep" ? BRepTools::Read(shape, path, BRep_Builder()) : BinTools::Read(shape, path)) &&
                !shape.IsNull(),
            "it is not valid BREP");
        XCAFDoc_DocumentTool::ShapeTool(document->Main())->AddShape(shape);
    }
}

// Of what has no name, OpenCASCADE gives the kind of shape or a reference.
std::string name_of(const TDF_Label &label) {
    Handle(TDataStd_Name) attribute;
    std::string name = label.FindAttribute(TDataStd_Name::GetID(), attribute)
                           ? TCollection_AsciiString(attribute->Get()).ToCString()
                           : "";
    for (const char *made_up : {"SOLID", "SHELL", "COMPOUND", "ASSEMBLY", "FACE"})
        if (name == made_up) return "";
    return name.rfind("=>", 0) == 0 || name.rfind("Open CASCADE STEP", 0) == 0 ? "" : name;
}

// Primitives on their way to a CadShape.
struct Soup {
    std::vector<double> positions;
    std::vector<float> normals;
    std::vector<uint32_t> indices, faces, colours;

    void add_point(const gp_Pnt &point) {
        positions.insert(positions.end(), {point.X(), point.Y(), point.Z()});
    }

    bool add_face(const TopoDS_Face &face, uint32_t number, uint32_t colour) {
        TopLoc_Location location;
        const Handle(Poly_Triangulation) &mesh = BRep_Tool::Triangulation(face, location);
        if (mesh.IsNull()) return false;
        bool has_surface = mesh->HasUVNodes() && BRep_Tool::IsGeometric(face);
        BRepGProp_Face surface;
        if (has_surface) surface.Load(face);
        const gp_Trsf &transform = location.Transformation();
        bool is_reversed = face.Orientation() == TopAbs_REVERSED;
        auto before = static_cast<uint32_t>(positions.size() / 3) - 1; // nodes count from 1
        for (int i = 1; i <= mesh->NbNodes(); i++) {
            add_point(mesh->Node(i).Transformed(transform));
            gp_Pnt unused;
            gp_Vec normal; // where it stays zero, as at a pole, swoop takes it from the triangles
            if (has_surface) surface.Normal(mesh->UVNode(i).X(), mesh->UVNode(i).Y(), unused, normal);
            double length = normal.Magnitude();
            for (int axis = 1; axis <= 3; axis++)
                normals.push_back(length > 1e-9 ? static_cast<float>(normal.Coord(axis) / length) : 0);
        }
        for (int i = 1; i <= mesh->NbTriangles(); i++)
            for (int corner : {1, 2, 3})
                indices.push_back(before + mesh->Triangle(i).Value(
                                               is_reversed != transform.IsNegative() ? 4 - corner : corner));
        faces.resize(indices.size() / 3, number);
        colours.resize(indices.size() / 3, colour);
        return true;
    }

    void add_edge(const TopoDS_Edge &edge, double deflection) {
        if (!BRep_Tool::IsGeometric(edge)) return;
        GCPnts_TangentialDeflection points(BRepAdaptor_Curve(edge), angular_deflection / 2, deflection);
        for (int i = 1; i <= points.NbPoints(); i++) {
            auto vertex = static_cast<uint32_t>(positions.size() / 3);
            add_point(points.Value(i));
            if (i > 1) indices.insert(indices.end(), {vertex - 1, vertex});
        }
    }
};

class Walker {
  public:
    Walker(const TDF_Label &main, double deflection, CadSink *sink)
        : colours_(XCAFDoc_DocumentTool::ColorTool(main)), deflection_(deflection), sink_(sink) {}

    // `label` is a shape, or a component that refers to one. A component's colour overrules its shape's.
    void visit(const TDF_Label &label, gp_Trsf transform, uint32_t inherited, const std::string &suffix) {
        TDF_Label shape = label;
        if (XCAFDoc_ShapeTool::GetReferredShape(label, shape))
            transform *= XCAFDoc_ShapeTool::GetLocation(label).Transformation();
        uint32_t colour = colour_of(label, colour_of(shape, inherited));
        std::string name = name_of(shape).empty() ? name_of(label) : name_of(shape);
        if (XCAFDoc_ShapeTool::IsAssembly(shape))
            visit_components(shape, name.empty() ? name : name + suffix, transform, colour);
        else
            place(shape, name, transform, colour);
    }

    // Curves beside solids are mostly datums and dimensions, so they are shown only if there is nothing else.
    bool takes_curves = false;
    size_t failed_faces = 0, shape_count = 0;

  private:
    uint32_t colour_of(const TDF_Label &label, uint32_t otherwise) const {
        Quantity_ColorRGBA colour;
        if (!colours_->GetColor(label, XCAFDoc_ColorSurf, colour) &&
            !colours_->GetColor(label, XCAFDoc_ColorGen, colour))
            return otherwise;
        double channels[4] = {std::max(colour.Alpha(), 0.1F)};
        colour.GetRGB().Values(channels[1], channels[2], channels[3], Quantity_TOC_sRGB);
        uint32_t pixel = 0;
        for (double channel : channels)
            pixel = pixel << 8 | static_cast<uint32_t>(std::lround(255 * channel));
        return pixel;
    }

    // Assemblies of one name are numbered from the second on, or they would be one in the tree.
    void visit_components(const TDF_Label &assembly, const std::string &name, const gp_Trsf &transform,
                          uint32_t colour) {
        require(assemblies_.size() < deepest_assembly, "its assemblies nest too deep");
        TDF_LabelSequence components;
        XCAFDoc_ShapeTool::GetComponents(assembly, components);
        std::map<std::string, int> counts;
        assemblies_.push_back(name.c_str());
        for (const TDF_Label &component : components) {
            TDF_Label shape;
            int count = XCAFDoc_ShapeTool::GetReferredShape(component, shape) ? ++counts[name_of(shape)] : 1;
            visit(component, transform, colour, count > 1 ? ":" + std::to_string(count) : "");
        }
        assemblies_.pop_back();
    }

    // A face's own colour overrules its solid's.
    std::map<const void *, uint32_t> colour_faces(const TDF_Label &label) const {
        TDF_LabelSequence subshapes;
        XCAFDoc_ShapeTool::GetSubShapes(label, subshapes);
        std::map<const void *, uint32_t> colours;
        for (bool takes_faces : {false, true})
            for (const TDF_Label &subshape : subshapes) {
                TopoDS_Shape shape = XCAFDoc_ShapeTool::GetShape(subshape);
                uint32_t colour = colour_of(subshape, 0);
                if (!colour || shape.IsNull() || (shape.ShapeType() == TopAbs_FACE) != takes_faces) continue;
                for (TopExp_Explorer face(shape, TopAbs_FACE); face.More(); face.Next())
                    colours[face.Current().TShape().get()] = colour;
            }
        return colours;
    }

    // Returns whether there was anything to add.
    bool add_shape(const TDF_Label &label, uint32_t colour) {
        TopoDS_Shape shape = XCAFDoc_ShapeTool::GetShape(label);
        std::map<const void *, uint32_t> colours = colour_faces(label);
        std::map<uint32_t, size_t> counts;
        Soup soup;
        uint32_t number = 0, commonest = colour;
        for (TopExp_Explorer face(shape, TopAbs_FACE); face.More(); face.Next()) {
            uint32_t own = colours.emplace(face.Current().TShape().get(), colour).first->second;
            if (++counts[own] > counts[commonest]) commonest = own;
            failed_faces += !soup.add_face(TopoDS::Face(face.Current()), ++number, own);
        }
        for (TopExp_Explorer edge(shape, TopAbs_EDGE); takes_curves && edge.More(); edge.Next())
            soup.add_edge(TopoDS::Edge(edge.Current()), deflection_);
        if (soup.indices.empty()) return false;
        int corners = takes_curves ? 2 : 3;
        CadShape made = {soup.positions.size() / 3, soup.indices.size() / corners, corners,
                         soup.positions.data(),     soup.normals.data(),           soup.indices.data(),
                         soup.faces.data(),         soup.colours.data(),           commonest};
        require(cad_add_shape(sink_, &made));
        return true;
    }

    void place(const TDF_Label &shape, const std::string &name, const gp_Trsf &transform, uint32_t colour) {
        auto [known, is_new] = shapes_.emplace(std::pair(shape.Tag(), colour), SIZE_MAX);
        if (is_new && add_shape(shape, colour)) known->second = shape_count++;
        if (known->second == SIZE_MAX) return;
        double matrix[3][4];
        for (int i = 0; i < 12; i++) matrix[i / 4][i % 4] = transform.Value(i / 4 + 1, i % 4 + 1);
        require(cad_add_part(sink_, name.c_str(), assemblies_.data(), assemblies_.size()) &&
                cad_place(sink_, known->second, matrix));
    }

    Handle(XCAFDoc_ColorTool) colours_;
    double deflection_;
    CadSink *sink_;
    std::vector<const char *> assemblies_;
    std::map<std::pair<int, uint32_t>, size_t> shapes_; // by their label and the colour that they inherit
};

void convert(const char *path, const char *format, CadSink *sink) {
    // The helper ends without freeing it, which would only take time.
    static auto &document = *new Handle(TDocStd_Document);
    document = new TDocStd_Document("BinXCAF");
    XCAFDoc_DocumentTool::Set(document->Main());
    XCAFDoc_DocumentTool::SetLengthUnit(document, 0.001);
    read_document(path, format, document, sink);
    TDF_LabelSequence roots;
    XCAFDoc_DocumentTool::ShapeTool(document->Main())->GetFreeShapes(roots);
    TopoDS_Compound all;
    BRep_Builder builder;
    builder.MakeCompound(all);
    for (const TDF_Label &root : roots) builder.Add(all, XCAFDoc_ShapeTool::GetShape(root));
    Bnd_Box box;
    BRepBndLib::Add(all, box);
    require(!box.IsVoid(), "the file holds nothing to draw");
    double deflection = std::max(linear_deflection * std::sqrt(box.FinitePart().SquareExtent()), 1e-6);
    BRepMesh_IncrementalMesh mesher(all, deflection, false, angular_deflection, true);

    Walker walker(document->Main(), deflection, sink);
    walker.takes_curves = !TopExp_Explorer(all, TopAbs_FACE).More();
    for (const TDF_Label &root : roots) walker.visit(root, gp_Trsf(), 0, "");
    if (walker.failed_faces)
        cad_warn(sink,
                 (std::to_string(walker.failed_faces) + " of its faces could not be meshed, and are left out")
                     .c_str());
}

} // namespace

const char *cad_import(const char *path, const char *format, int threads, CadSink *sink) {
    OSD_Parallel::SetUseOcctThreads(true);
    OSD_ThreadPool::DefaultPool(threads);
    try {
        convert(path, format, sink);
        return nullptr;
    } catch (const Standard_Failure &failure) {
        return (new std::string(std::string("OpenCASCADE failed on it: ") + failure.GetMessageString()))
            ->c_str();
    } catch (const std::bad_alloc &) {
        return "out of memory";
    } catch (const std::exception &failure) {
        return (new std::string(failure.what()))->c_str();
    }
}
